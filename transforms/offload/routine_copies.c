/* A region passes its routines the globals that they read without `declare`. They are then the region's own
 * variables, and are found, copied and kept current as any others are:
 *
 *     int f(int t) { return t * grid.step + table[t]; }        f(i)
 *     int f(int grid_step, int *table, int t) { ... }          f(grid.step, table, i)
 *
 * Another file cannot pass them, so the version that it calls takes them from pointers that the runtime keeps
 * current. A global that a routine changes is left where it is, for `bind` to refuse: it may be meant for one
 * call at a time. */
#include "transforms/offload/routine_copies.h"

#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/edit/rewrite.h"
#include "ast/library.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/changes.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/memory/exposure.h"
#include "transforms/analysis/memory/types.h"
#include "transforms/analysis/syntax/lvalues.h"
#include "transforms/analysis/syntax/whole_program.h"
#include "transforms/directives/device_view.h"
#include "transforms/directives/routine.h"

typedef struct Called {
    Symbol *function;
    Stmt *view;
    LIST(struct Called *) callers;
    SymbolList globals;
    ExprList places; /* the globals, or their members, that it and its callees read */
    bool needs_copy;
    ExprList arguments; /* of all calls of it */
    Symbol *copy;
} Called;

typedef struct {
    Program *program;
    StmtList regions;
    LIST(Called *) routines;
    Map by_function;
    SymbolSet changed;
    SymbolSet pinned; /* globals that go whole, and by their address */
    Called *current;  /* NULL in a region */
} Copier;

static bool is_object_name(Expr *expr, void *context)
{
    (void)context;
    return expr->kind == EXPR_NAME && expr->symbol->kind != SYMBOL_ENUMERATOR;
}

bool is_self_contained_constant(const Symbol *variable)
{
    Expr literal = {
        .kind = EXPR_COMPOUND_LITERAL, .type = variable->type, .initializer = variable->initializer};
    return variable->linkage != LINKAGE_NONE && type_is_const(variable->type) && variable->initializer &&
           !expr_any(&literal, is_object_name, NULL);
}

static bool is_undeclared_global(const Symbol *variable)
{
    return variable->storage == STORAGE_STATIC && variable->linkage != LINKAGE_NONE && !variable->offload &&
           !symbol_is_from_system(variable) && !is_self_contained_constant(variable);
}

/* ---- The routines that regions reach */

/* NULL for a function that is never copied. */
static Called *called_for(Copier *copier, Symbol *callee)
{
    if (!callee || !callee->body || !callee->offload || library_runs_on_device(callee) ||
        directive_clause(callee->offload, CLAUSE_BIND))
        return NULL;
    Called *called = map_get(&copier->by_function, callee);
    if (!called) {
        called = NEW(Called);
        *called = (Called){.function = callee, .view = device_view(callee->body)};
        called->needs_copy = called->view != callee->body;
        map_put(&copier->by_function, callee, called);
        list_add(&copier->routines, called);
    }
    return called;
}

/* In f(g++), the routine reads what the argument has left. */
static bool pin_if_modified(Expr *expr, void *copier)
{
    Symbol *variable = expr_modified(expr) ? lvalue_variable(expr->left) : NULL;
    if (variable)
        set_add(&((Copier *)copier)->pinned, variable);
    return false;
}

static bool note_call(Expr *call, void *context)
{
    Copier *copier = context;
    Called *called = called_for(copier, expr_callee(call));
    if (!called)
        return false;
    if (copier->current)
        list_add_once(&called->callers, copier->current);
    list_each (argument, call->arguments) {
        expr_any(argument, pin_if_modified, copier);
        list_add(&called->arguments, argument);
    }
    return false;
}

static bool note_region(Stmt **slot, void *context)
{
    Copier *copier = context;
    if (stmt_is_function_definition(*slot) && routine_is_exported((*slot)->symbol))
        called_for(copier, (*slot)->symbol);
    if (!stmt_is_compute_region(*slot))
        return true;
    list_add(&copier->regions, *slot);
    stmt_any_expr(device_view((*slot)->body), note_call, copier);
    return false;
}

/* ---- What they read */

static bool note_use(Expr *expr, void *context)
{
    Copier *copier = context;
    Symbol *changed = expr_modified(expr) ? lvalue_variable(expr->left) : NULL;
    if (changed)
        set_add(&copier->changed, changed);
    Symbol *whole = expr->kind == EXPR_MEMBER ? lvalue_variable(expr) : NULL;
    if (whole && (expr->member->is_bit_field || lvalue_is_in_union(expr) || !lvalue_is_aligned(expr) ||
                  (expr->type->qualifiers & QUALIFIER_VOLATILE)))
        set_add(&copier->pinned, whole);
    return false;
}

static void survey_globals(Copier *copier, Called *called, const Exposures **exposures)
{
    SymbolList variables = stmt_free_variables(called->view);
    list_each (variable, variables)
        if (is_undeclared_global(variable))
            list_add(&called->globals, variable);
    if (!called->globals.count)
        return;
    Program *program = copier->program;
    *exposures = *exposures ? *exposures : exposures_in(program->unit->root);
    stmt_any_expr(called->view, note_use, copier);
    Effects effects = effects_of_stmt(called->view);
    list_each (global, called->globals) {
        bool escapes = list_has(effects.escaping, global);
        if (escapes && !type_is_const(global->type) && !type_holds_pointer(global->type) &&
            stmt_may_write_through(called->view, global))
            set_add(&copier->changed, global);
        if (escapes || (global->type->qualifiers & QUALIFIER_VOLATILE))
            set_add(&copier->pinned, global);
    }
}

/* f(next(&g)), or f(next(p)) where p may hold &g. */
static bool argument_may_change(StmtList storing_arguments, Symbol *global, const Exposures *exposures)
{
    bool is_pointed_to =
        type_is_arithmetic(global->type) && (variable_exposure(exposures, global) & EXPOSURE_KEPT);
    list_each (argument, storing_arguments) {
        SymbolList escaping = effects_of_stmt(argument).escaping;
        if (list_has(escaping, global) && stmt_may_write_through(argument, global))
            return true;
        Changes changes = changes_of(argument);
        if (is_pointed_to && pointer_may_store_to(&changes, expr_name(global), (SymbolList){0}))
            return true;
    }
    return false;
}

/* A value that is read at the call must last until the routine returns, on the host too. */
static void pin_what_may_change(Copier *copier, const Called *called, const Exposures *exposures)
{
    Changes changes = changes_of(called->function->body);
    changes.has_unseen_stores = changes_of(called->view).has_unseen_stores;
    StmtList storing_arguments = {0};
    list_each (argument, called->arguments)
        if (effects_of_expr(argument).writes_memory)
            list_add(&storing_arguments, stmt_expression(argument));
    bool trusts_other_files = unit_allows(copier->program->unit, OPTIMISATION_BY_VALUE);
    list_each (global, called->globals)
        if (set_has(changes.variables, global) || argument_may_change(storing_arguments, global, exposures) ||
            ((variable_exposure(exposures, global) ||
              (!trusts_other_files && variable_may_have_foreign_alias(exposures, global))) &&
             pointer_may_store_to(&changes, expr_name(global), (SymbolList){0})))
            set_add(&copier->pinned, global);
}

static void add_global(Called *called, Symbol *global)
{
    list_each (caller, called->callers)
        if (!list_has(caller->globals, global)) {
            list_add(&caller->globals, global);
            add_global(caller, global);
        }
}

static void add_place(Called *called, Expr *place)
{
    list_each (known, called->places)
        if (expr_equal(known, place))
            return;
    list_add(&called->places, expr_copy(place));
    list_each (caller, called->callers)
        add_place(caller, place);
}

static bool note_place(Expr **slot, void *context)
{
    Copier *copier = context;
    Expr *root = *slot;
    while (root->kind == EXPR_MEMBER)
        root = root->left;
    if (root->kind != EXPR_NAME || !list_has(copier->current->globals, root->symbol) ||
        set_has(copier->changed, root->symbol))
        return true;
    add_place(copier->current, set_has(copier->pinned, root->symbol) ? root : *slot);
    return false;
}

static void require_copy(Called *called)
{
    called->needs_copy = true;
    list_each (caller, called->callers)
        if (!caller->needs_copy)
            require_copy(caller);
}

static void find_places(Copier *copier)
{
    const Exposures *exposures = NULL;
    list_each (called, copier->routines)
        survey_globals(copier, called, &exposures);
    list_each (called, copier->routines)
        list_each (global, called->globals)
            add_global(called, global);
    list_each (called, copier->routines) {
        if (called->globals.count)
            pin_what_may_change(copier, called, exposures);
    }
    list_each (called, copier->routines) {
        copier->current = called;
        if (called->globals.count)
            walk_stmt(&called->view, &(Visitor){.expr = note_place, .context = copier});
        if (called->needs_copy || called->places.count)
            require_copy(called);
    }
}

/* ---- The copies */

static bool goes_by_address(const Copier *copier, const Expr *place)
{
    return !type_is_scalar(place->type) || set_has(copier->pinned, lvalue_variable(place));
}

static const char *name_of(const Expr *place)
{
    if (place->kind == EXPR_NAME)
        return place->symbol->name;
    return place->member->name ? string_format("%s_%s", name_of(place->left), place->member->name)
                               : name_of(place->left);
}

static void make_copy(Copier *copier, Called *called)
{
    Symbol *copy = called->copy = clone_function(called->function, NULL);
    SymbolList parameters = {0};
    list_each (place, called->places)
        list_add(&parameters, symbol_parameter(name_of(place), goes_by_address(copier, place)
                                                                   ? type_reference_to(place->type)
                                                                   : type_unqualified(place->type)));
    list_each (parameter, copy->parameters)
        list_add(&parameters, parameter);
    *copy = *symbol_function(copy->name, SPACE_HOST, copy->type->base, parameters, copy->body);
    copy->type->is_variadic = called->function->type->is_variadic;
    copy->location = called->function->location;
    copy->offload = called->function->offload;
    list_add(&copier->program->unit->root->statements, stmt_define(copy, NULL));
}

typedef struct {
    const Copier *copier;
    Directive *region; /* NULL in a routine */
} Caller;

static void call_copy(Expr **slot, void *context)
{
    const Caller *caller = context;
    const Called *called =
        expr_callee(*slot) ? map_get(&caller->copier->by_function, expr_callee(*slot)) : NULL;
    if (!called || !called->copy)
        return;
    ExprList arguments = {0};
    list_each (place, called->places) {
        Expr *argument = expr_copy(place);
        argument->location = (*slot)->location;
        list_add(&arguments, goes_by_address(caller->copier, place) ? expr_reference_to(argument) : argument);
        if (caller->region)
            list_add_once(&caller->region->routine_globals, lvalue_variable(place));
    }
    /* Its own arguments are converted already, and their types may name the routine's extents. */
    Expr *call = expr_call(called->copy, arguments);
    list_each (argument, (*slot)->arguments)
        list_add(&call->arguments, argument);
    call->location = (*slot)->location;
    *slot = call;
}

static void use_parameters(const Copier *copier, const Called *called, Stmt **body)
{
    walk_stmt(body, &(Visitor){.after_expr = call_copy, .context = &(Caller){copier, NULL}});
    list_each (place, called->places) {
        Symbol *parameter = called->copy->parameters.items[place_index];
        Symbol *stand_in =
            goes_by_address(copier, place) ? symbol_variable(parameter->name, place->type) : parameter;
        replace_expr(*body, place, expr_name(stand_in));
        if (stand_in != parameter)
            replace_by_reference(*body, stand_in, parameter);
    }
}

/* ---- For other files */

static Expr *exported_argument(const Copier *copier, Expr *place, const Symbol *parameter)
{
    Program *program = copier->program;
    bool is_its_value = place->type->kind == TYPE_POINTER && place->type->base->kind != TYPE_FUNCTION;
    Symbol *pointer = NULL;
    list_each (known, program->exported_globals)
        if (expr_equal(known.place, place))
            pointer = known.pointer;
    if (!pointer) {
        pointer =
            symbol_variable(string_format("%s_device", parameter->name),
                            is_its_value ? type_unqualified(place->type) : type_reference_to(place->type));
        pointer->storage = STORAGE_STATIC;
        pointer->linkage = LINKAGE_INTERNAL;
        pointer->space = SPACE_DEVICE;
        list_add(&program->unit->root->statements, stmt_define(pointer, NULL));
        list_add(&program->exported_globals, (ExportedGlobal){place, pointer, is_its_value});
    }
    if (goes_by_address(copier, place))
        return is_its_value ? expr_unary(OP_ADDRESS, expr_name(pointer)) : expr_name(pointer);
    return is_its_value ? expr_name(pointer) : expr_unary(OP_DEREFERENCE, expr_name(pointer));
}

/* NULL if the size of a global is not known. */
static Symbol *exported_version(const Copier *copier, const Called *called)
{
    list_each (place, called->places)
        if (!type_is_complete(place->type) || type_size(place->type) == 0)
            return NULL;
    Symbol *version = clone_function(called->copy, NULL);
    StmtList definitions = {0};
    list_each (place, called->places) {
        Symbol *local = version->parameters.items[place_index];
        local->is_parameter = false;
        list_add(&definitions, stmt_define(local, exported_argument(copier, place, local)));
    }
    prepend_statements(&version->body, definitions);
    SymbolList parameters = {0};
    for (int i = called->places.count; i < version->parameters.count; i++)
        list_add(&parameters, version->parameters.items[i]);
    Stmt *body = version->body;
    *version = *called->function;
    version->parameters = parameters;
    version->body = body;
    return version;
}

/* Keeping the globals current costs every launch, so a program of one file goes without. */
static void find_exports(const Copier *copier, DeviceRoutines *routines)
{
    LIST(const Called *) exported = {0};
    list_each (called, copier->routines)
        if (called->places.count && routine_is_exported(called->function))
            list_add(&exported, called);
    bool is_alone = exported.count && is_whole_program(copier->program->unit->root);
    list_each (called, exported) {
        if (is_alone)
            set_add(&routines->unexported, called->function);
        else
            map_put(&routines->versions, called->function, exported_version(copier, called));
    }
}

/* ---- The routines in use */

static bool use_callee(Expr *call, void *routines)
{
    if (expr_callee(call))
        set_add(&((DeviceRoutines *)routines)->used, expr_callee(call));
    return false;
}

static bool use_entry_point(Stmt *stmt, void *context)
{
    DeviceRoutines *routines = context;
    Symbol *function =
        stmt->kind == STMT_DECLARATION && stmt->symbol->kind == SYMBOL_FUNCTION ? stmt->symbol : NULL;
    if (function && function->offload && (!function->body || routine_is_exported(function)) &&
        !set_has(routines->unexported, function))
        set_add(&routines->used, function);
    if (stmt_is_compute_region(stmt))
        stmt_any_expr(device_view(stmt->body), use_callee, routines);
    return false;
}

static void find_used(Unit *unit, DeviceRoutines *routines)
{
    stmt_any(unit->root, use_entry_point, routines);
    list_each (function, routines->used.list) {
        Symbol *bound = routine_bound_function(unit, function);
        if (bound)
            set_add(&routines->used, bound);
        const Symbol *version = map_get(&routines->versions, function);
        stmt_any_expr(device_view((version ? version : function)->body), use_callee, routines);
    }
}

/* ---- All together */

DeviceRoutines prepare_routines(Program *program)
{
    Copier copier = {.program = program};
    walk_stmt(&program->unit->root, &(Visitor){.stmt = note_region, .context = &copier});
    list_each (called, copier.routines) {
        copier.current = called;
        stmt_any_expr(called->view, note_call, &copier);
    }
    find_places(&copier);
    list_each (called, copier.routines)
        if (called->needs_copy)
            make_copy(&copier, called);
    list_each (called, copier.routines) {
        if (!called->copy)
            continue;
        Stmt *on_host = clone_stmt(called->copy->body, NULL);
        adapt_to_device(&called->copy->body);
        use_parameters(&copier, called, &called->copy->body);
        use_parameters(&copier, called, &on_host);
        list_add(&program->copied_routines, (CopiedRoutine){called->copy, on_host});
    }
    list_each (region, copier.regions)
        walk_stmt(&region->body,
                  &(Visitor){.after_expr = call_copy, .context = &(Caller){&copier, region->directive}});
    DeviceRoutines routines = {0};
    find_exports(&copier, &routines);
    find_used(program->unit, &routines);
    return routines;
}

void give_copies_their_host_bodies(const Program *program)
{
    list_each (copied, program->copied_routines)
        copied.copy->body = copied.host_body;
}

void exchange_bodies_of_copies(Program *program)
{
    list_each (copied, program->copied_routines) {
        program->copied_routines.items[copied_index].host_body = copied.copy->body;
        copied.copy->body = copied.host_body;
    }
}
