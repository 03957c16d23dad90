/* Turns the directives that remain in host code into calls of the runtime. */
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/inspect/spell.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/syntax/jumps.h"
#include "transforms/analysis/syntax/omp_words.h"
#include "transforms/directives/sections.h"
#include "transforms/offload/data/actions.h"
#include "transforms/passes.h"
#include "transforms/targets/runtime/data_calls.h"

typedef struct {
    Unit *unit;
    Symbol *function;
} Lowerer;

static Stmt *region_call(const char *name, Symbol *region)
{
    return stmt_foreign_call(name, EXPRS(expr_name(region)));
}

static bool names_variable(Stmt *stmt, void *variable)
{
    return stmt->kind == STMT_DIRECTIVE && directive_names_variable(stmt->directive, variable);
}

static bool may_be_present(Expr *value, void *function)
{
    return value->kind != EXPR_NAME || stmt_any(((Symbol *)function)->body, names_variable, value->symbol);
}

static void use_current_bounds(const Lowerer *lowerer, const Directive *data, Symbol *region)
{
    list_each (clause, data->clauses)
        list_each (argument, clause->arguments)
            if (argument->kind == EXPR_SECTION && argument->is_implicit &&
                !clause_variable_root(argument)->declared_array)
                read_current_bounds(&clause->arguments.items[argument_index], region,
                                    clause_variable_root(argument), may_be_present, lowerer->function);
}

static Symbol *enter_region(const Lowerer *lowerer, const Stmt *stmt, StmtList *out)
{
    Symbol *region = region_variable();
    if (stmt_is_directive(stmt, DIRECTIVE_DATA))
        use_current_bounds(lowerer, stmt->directive, region);
    DataActionList actions = data_actions_of(stmt->directive);
    list_each (action, actions)
        data_action_note_direction(action, lowerer->function->body);
    region_describe(lowerer->unit, lowerer->function, stmt->directive, actions, region, out);
    list_add(out, region_call("acc2cuda_enter", region));
    return region;
}

/* data, enter data, exit data, update and wait. */
static void lower_region(const Lowerer *lowerer, const Stmt *stmt, StmtList *out)
{
    Symbol *region = enter_region(lowerer, stmt, out);
    if (stmt->body && jumps_out_of(stmt->body).count) {
        Type *type = type_foreign("acc2cuda::RegionGuard", NO_EXPRS);
        Symbol *guard = symbol_variable("guard", type);
        guard->is_generated = false; /* nothing uses it, but it must be printed */
        list_add(out, stmt_define(guard, expr_foreign_call(type->name, type, EXPRS(expr_name(region)))));
        list_add(out, stmt->body);
        return;
    }
    if (stmt->body)
        list_add(out, stmt->body);
    list_add(out, region_call("acc2cuda_end", region));
}

/* ---- host_data (OpenACC 2.8) */

typedef struct {
    const Expr *variable;
    Symbol *device; /* a pointer's device value, or any other variable's device address */
} DeviceUse;

static bool use_device(Expr **slot, void *context)
{
    const DeviceUse *use = context;
    if (!expr_equal(*slot, use->variable))
        return true;
    Expr *name = expr_name(use->device);
    name->location = (*slot)->location;
    name->text = (*slot)->text;
    *slot = use->variable->type->kind == TYPE_POINTER ? name : expr_unary(OP_DEREFERENCE, name);
    return false;
}

static Expr *host_address_of(const Expr *variable)
{
    Expr *copy = expr_copy(variable);
    return variable->type->kind == TYPE_POINTER ? copy : expr_unary(OP_ADDRESS, copy);
}

/* Under if_present, a pointer just past present data is more likely absent than an end. */
static Stmt *describe_device_use(const Stmt *construct, Symbol *region, const Expr *variable)
{
    bool is_optional = directive_clause(construct->directive, CLAUSE_IF_PRESENT) != NULL;
    bool is_whole = variable->type->kind != TYPE_POINTER && type_is_complete(variable->type);
    return region_follow(region, is_optional ? DATA_IF_PRESENT | DATA_FORWARD : 0, expr_spelling(variable),
                         host_address_of(variable), is_whole ? expr_int(0) : NULL,
                         is_whole ? expr_int(1) : NULL);
}

static Stmt *define_device_use(Symbol *region, DeviceUse *use)
{
    const Expr *variable = use->variable;
    Expr *host = host_address_of(variable);
    const char *name =
        variable->kind == EXPR_MEMBER ? variable->member->name : clause_variable_root(variable)->name;
    use->device = symbol_variable(string_format("%s_device", name), type_unqualified(host->type));
    Type *untyped = type_pointer_to(type_basic(TYPE_VOID));
    Expr *device = expr_foreign_call("acc2cuda_device_pointer", untyped,
                                     EXPRS(expr_name(region), expr_string(expr_spelling(variable)), host));
    return stmt_define(use->device, expr_cast(device, use->device->type));
}

static void lower_host_data(const Lowerer *lowerer, Stmt *stmt, StmtList *out)
{
    Symbol *region = enter_region(lowerer, stmt, out);
    StmtList definitions = {0};
    list_each (clause, stmt->directive->clauses) {
        if (clause->kind != CLAUSE_USE_DEVICE)
            continue;
        list_each (argument, clause->arguments) {
            DeviceUse use = {.variable = section_array(argument)};
            if (!stmt_holds_expr(stmt->body, use.variable))
                continue;
            list_add(out, describe_device_use(stmt, region, use.variable));
            list_add(&definitions, define_device_use(region, &use));
            walk_stmt(&stmt->body, &(Visitor){.expr = use_device, .context = &use});
        }
    }
    list_each (definition, definitions)
        list_add(out, definition);
    list_add(out, region_call("acc2cuda_end", region));
    list_add(out, stmt->body);
}

/* ---- init, shutdown and set (OpenACC 2.14) */

static Stmt *located_call(const char *function, const Directive *directive, Expr *first, Expr *second)
{
    Location at = directive->location;
    return stmt_foreign_call(function, EXPRS(expr_string(at.file->name), expr_int(at.line), first, second));
}

static Expr *int_argument(const Directive *directive, ClauseKind kind)
{
    const Clause *clause = directive_clause(directive, kind);
    return clause ? expr_convert(clause->arguments.items[0], type_basic(TYPE_INT)) : NULL;
}

static void call_for_each_device(const Unit *unit, const char *function, const Directive *directive,
                                 StmtList *out)
{
    ExprList types = {0};
    list_each (clause, directive->clauses)
        if (clause->kind == CLAUSE_DEVICE_TYPE)
            list_each (word, clause->words)
                list_add(&types, expr_string(word));
    Expr *number = int_argument(directive, CLAUSE_DEVICE_NUM);
    if (directive->kind == DIRECTIVE_SET && !number && !types.count)
        return;
    if (number && types.count > 1) {
        Symbol *held = symbol_variable("device_number", number->type);
        list_add(out, stmt_define(held, number));
        number = expr_name(held);
    }
    if (!types.count)
        list_add(&types, expr_foreign(unit->options.omits_gpu ? "NULL" : "nullptr", NULL));
    list_each (type, types)
        list_add(out,
                 located_call(function, directive, type,
                              number ? expr_copy(number) : expr_foreign("ACC2CUDA_NO_DEVICE_NUM", NULL)));
}

static void lower_device_management(const Unit *unit, const Directive *directive, StmtList *out)
{
    StmtList calls = {0};
    if (directive->kind == DIRECTIVE_SET)
        call_for_each_device(unit, "acc2cuda_set_device", directive, &calls);
    else
        call_for_each_device(unit, directive->kind == DIRECTIVE_INIT ? "acc2cuda_init" : "acc2cuda_shutdown",
                             directive, &calls);
    Expr *queue = int_argument(directive, CLAUSE_DEFAULT_ASYNC);
    if (queue)
        list_add(&calls, located_call("acc2cuda_set_default_async", directive, queue, NULL));
    const Clause *when = directive_clause(directive, CLAUSE_IF);
    *out = when ? STMTS(stmt_if(expr_decayed(when->arguments.items[0]), stmt_block(calls), NULL)) : calls;
    if (out->count)
        stmt_commented(out->items[0], string_format("#pragma %s", directive->text));
}

/* ---- The pass */

/* The host runs a region on one thread, so an atomic is its plain statement. OpenMP's is for its own threads
 * too. In a region it becomes a lock, since nvcc rewrites some forms into what the host compiler refuses. */
static Stmt *host_atomic(const Lowerer *lowerer, const Stmt *construct)
{
    if (!directive_is_openmp(construct->directive))
        return construct->body;
    Stmt *pragma = stmt_new(STMT_PRAGMA, construct->location);
    pragma->text = lowerer->function->offload ? construct->directive->text : "omp critical(acc2cuda_atomic)";
    pragma->body = construct->body;
    return pragma;
}

static void lower_directive(Stmt **slot, void *context)
{
    const Lowerer *lowerer = context;
    Stmt *stmt = *slot;
    stmt->plan = NULL;
    if (stmt->kind != STMT_DIRECTIVE)
        return;
    DirectiveKind kind = stmt->directive->kind;
    StmtList statements = {0};
    if (kind == DIRECTIVE_HOST_DATA)
        lower_host_data(lowerer, stmt, &statements);
    else if (kind == DIRECTIVE_INIT || kind == DIRECTIVE_SHUTDOWN || kind == DIRECTIVE_SET)
        lower_device_management(lowerer->unit, stmt->directive, &statements);
    else if (kind != DIRECTIVE_ATOMIC)
        lower_region(lowerer, stmt, &statements);
    *slot = kind == DIRECTIVE_ATOMIC ? host_atomic(lowerer, stmt) : stmt_block(statements);
    (*slot)->location = stmt->location;
    list_each (comment, stmt->comments)
        list_insert(&(*slot)->comments, comment_index, comment);
}

static bool is_host_code(Stmt **slot, void *lowerer)
{
    if (!stmt_is_function_definition(*slot))
        return true;
    ((Lowerer *)lowerer)->function = (*slot)->symbol;
    return (*slot)->symbol->space == SPACE_HOST;
}

void lower_directives(Unit *unit)
{
    Lowerer lowerer = {.unit = unit};
    walk_stmt(&unit->root,
              &(Visitor){.stmt = is_host_code, .after_stmt = lower_directive, .context = &lowerer});
}
