/* It lists the calls and statements that it understands, and takes any other to touch everything. */
#include "transforms/optimise/hoisting/touches.h"

#include <string.h>

#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/inspect/spell.h"
#include "ast/library.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/types.h"
#include "transforms/analysis/syntax/jumps.h"
#include "transforms/analysis/syntax/lvalues.h"
#include "transforms/directives/sections.h"

typedef struct {
    TouchFinder *finder;
    Symbol *function;
    HostTouches found;
    const char *lasting; /* an obstacle that outlasts any guard around it */

    bool is_fixed; /* the code at hand cannot be edited */
} Search;

static Visitor searcher(Search *search);

static void obstruct(Search *search, const char *what, Location location)
{
    if (!search->found.obstacle)
        search->found.obstacle = string_format("%s at line %d", what, location.line);
}

static void search_expr(Search *search, Expr **slot)
{
    Visitor visitor = searcher(search);
    walk_expr(slot, &visitor);
}

/* Code that runs under a condition need not stand in the way. */
static void search_guarded(Search *search, Stmt **stmt, Expr **expr)
{
    HostTouches before = search->found;
    Visitor visitor = searcher(search);
    search->found.obstacle = NULL;
    if (stmt)
        walk_stmt(stmt, &visitor);
    else
        walk_expr(expr, &visitor);
    const char *obstacle = search->found.obstacle;
    if (obstacle && !search->is_fixed && !(stmt && jumps_into(*stmt, search->function).count)) {
        search->found = before;
        search->found.guards++;
        list_add(&search->found.edits, (Edit){EDIT_GUARD, stmt, expr, NULL, NULL});
        return;
    }
    search->found.obstacle = before.obstacle ? before.obstacle : obstacle;
}

/* ---- Accesses */

/* An initializer can make a static variable longer than its type. */
static bool is_small(const Symbol *variable)
{
    bool may_be_longer = false;
    if (variable->storage != STORAGE_AUTOMATIC && type_is_record(variable->type))
        list_each (member, variable->type->tag->members)
            may_be_longer |= member_is_flexible(member);
    return !may_be_longer && type_is_small_for_keeping(variable->type);
}

static bool may_hold_kept_data(const Search *search, const Symbol *variable)
{
    const TouchFinder *finder = search->finder;
    return !is_small(variable) &&
           (set_has(finder->copies->variables, variable) || variable_exposure(finder->exposures, variable) ||
            variable_may_have_foreign_alias(finder->exposures, variable));
}

static bool is_place(const Expr *expr)
{
    return expr->kind == EXPR_MEMBER ? is_place(expr->left)
                                     : expr_is_indirection(expr) ||
                                           (expr->kind == EXPR_NAME && expr->symbol->kind == SYMBOL_VARIABLE);
}

static void obstruct_for_good(Search *search, const char *what, Location location)
{
    search->lasting = string_format("%s at line %d", what, location.line);
}

/* What is worked out to find a place. */
static void search_address(Search *search, Expr **slot)
{
    Expr *place = *slot;
    if (!is_place(place)) {
        if (place->kind == EXPR_MEMBER && !type_is_small_for_keeping(place->type))
            obstruct_for_good(search, "the temporary struct", place->location);
        search_expr(search, slot);
    } else if (place->kind == EXPR_MEMBER) {
        search_address(search, &place->left);
    } else if (place->kind != EXPR_NAME) {
        search_expr(search, &place->left);
        search_expr(search, &place->right);
    }
}

static void search_access(Search *search, Expr **slot, bool writes)
{
    Expr *place = *slot;
    search_address(search, slot);
    if (!is_place(place) || place->type->kind == TYPE_FUNCTION || place->type->kind == TYPE_VOID)
        return;
    const Symbol *variable = lvalue_variable(place);
    bool is_shared = place->type->qualifiers & (QUALIFIER_VOLATILE | QUALIFIER_ATOMIC);
    if (!is_shared &&
        ((variable && !may_hold_kept_data(search, variable)) ||
         (!lvalue_is_in_union(place) && !copies_may_conflict(search->finder->copies, place, writes))))
        return;
    bool has_address = lvalue_is_aligned(place) && !expr_is_bit_field(place) &&
                       !type_is_variably_modified(place->type) && type_is_complete(place->type);
    if (is_shared || search->is_fixed || !has_address) {
        obstruct(search, string_format("the access to '%s'", expr_spelling(place)), place->location);
        return;
    }
    search->found.tests++;
    search->found.last_test = place;
    list_add(&search->found.edits, (Edit){writes ? EDIT_WRITE : EDIT_READ, NULL, slot, NULL, NULL});
}

static void obstruct_by_last_test(Search *search)
{
    const Expr *place = search->found.last_test;
    obstruct(search, string_format("the access to '%s'", expr_spelling(place)), place->location);
}

/* ---- Calls */

static bool is_literal(const Expr *argument)
{
    return expr_unconverted(argument)->kind == EXPR_STRING;
}

/* A clock is left out, so that the time between two readings holds the copies. */
static bool leaves_arrays_alone(const Copies *copies, const Expr *call, const Symbol *callee)
{
    static const char *const harmless[] = {"printf", "puts",   "putchar", "fflush", "fprintf",
                                           "malloc", "calloc", "rand",    "drand48"};
    bool is_known = library_is_pure(callee);
    for (int i = 0; i < COUNT_OF(harmless); i++)
        is_known |= library_function_is(callee, harmless[i]);
    bool takes_stream = library_function_is(callee, "fprintf") || library_function_is(callee, "fflush");
    list_each (argument, call->arguments)
        is_known &= argument->type->kind != TYPE_POINTER || is_literal(argument) ||
                    (takes_stream && argument_index == 0);
    return is_known && !(takes_stream && copies->has_own_streams);
}

static void search_declaration(Search *search, const Symbol *variable, Location location);

static const HostTouches *touches_of_function(TouchFinder *finder, Symbol *function)
{
    HostTouches *touches = map_get(&finder->functions, function);
    if (touches)
        return touches;
    touches = NEW(HostTouches);
    touches->obstacle = string_format("the recursion of '%s'", function->name);
    map_put(&finder->functions, function, touches);
    Search parameters = {.finder = finder};
    list_each (parameter, function->parameters)
        search_declaration(&parameters, parameter, function->location);
    *touches =
        parameters.found.obstacle ? parameters.found : host_touches_of(finder, function, &function->body);
    return touches;
}

static void search_call(Search *search, Expr *call)
{
    Symbol *callee = expr_callee(call);
    HostTouches *found = &search->found;
    if (program_launched_kernel(search->finder->program, call)) {
        found->regions++;
        return;
    }
    if (expr_called_intrinsic(call) == INTRINSIC_SNAPSHOT)
        obstruct(search, "the firstprivate array", call->location);
    if (call->left->kind == EXPR_FOREIGN ||
        (callee && leaves_arrays_alone(search->finder->copies, call, callee)))
        return;
    const char *what = string_format("the call of '%s'", expr_spelling(call->left));
    if (callee && (library_returns_twice(callee) || strstr(callee->name, "alloca")))
        obstruct_for_good(search, what, call->location);
    const HostTouches *inner =
        callee && callee->body && !callee->is_inline_only && !has_attribute(callee->attributes, "weak")
            ? touches_of_function(search->finder, callee)
            : NULL;
    if (!inner || inner->obstacle) {
        if (inner && !found->obstacle)
            found->obstacle = inner->obstacle;
        obstruct(search, what, call->location);
        return;
    }
    found->regions += inner->regions > 0;
    found->copies += inner->copies > 0;
    found->explicit_copies += inner->explicit_copies > 0;
    found->guards += inner->guards > 0;
    found->tests += inner->tests > 0;
    found->zeroes += inner->zeroes > 0;
    found->last_test = inner->tests ? inner->last_test : found->last_test;
    if (inner->edits.count)
        list_add(&found->edits, (Edit){.kind = EDIT_CALLEE, .callee = inner});
}

/* ---- Expressions */

/* A region could run between the test of an address and the store to it. */
static void search_change(Search *search, Expr *change)
{
    HostTouches before = search->found;
    Expr **target = &change->left;
    /* A part of a complex number has no address of its own. */
    while ((*target)->kind == EXPR_UNARY && ((*target)->op == OP_REAL || (*target)->op == OP_IMAGINARY))
        target = &(*target)->left;
    search_access(search, target, true);
    bool is_tested = search->found.tests > before.tests && search->found.last_test == *target;
    search_expr(search, &change->right);
    if (is_tested && search->found.regions > before.regions)
        obstruct(search, string_format("the store to '%s'", expr_spelling(change->left)), change->location);
}

static bool visit_expr(Expr **slot, void *context)
{
    Search *search = context;
    Expr *expr = *slot;
    bool is_logical = expr->kind == EXPR_BINARY && (expr->op == OP_AND || expr->op == OP_OR);
    if (expr_modified(expr)) {
        search_change(search, expr);
    } else if (expr_decayed_array(expr) || (expr->kind == EXPR_UNARY && expr->op == OP_ADDRESS)) {
        search_address(search, &expr->left);
    } else if (is_place(expr)) {
        if (expr->type->kind == TYPE_ARRAY)
            search_address(search, slot);
        else
            search_access(search, slot, false);
    } else if (is_logical || expr->kind == EXPR_CONDITIONAL) {
        search_expr(search, is_logical ? &expr->left : &expr->condition);
        if (!is_logical)
            search_guarded(search, NULL, &expr->left);
        search_guarded(search, NULL, &expr->right);
    } else {
        if (expr->kind == EXPR_COMPOUND_LITERAL && !type_is_small_for_keeping(expr->type))
            obstruct_for_good(search, "the literal", expr->location);
        return expr->kind != EXPR_SIZEOF;
    }
    return false;
}

static void leave_expr(Expr **slot, void *search)
{
    if ((*slot)->kind == EXPR_CALL)
        search_call(search, *slot);
    else if ((*slot)->kind == EXPR_VA_ARG)
        obstruct(search, "the 'va_arg'", (*slot)->location);
}

/* ---- Statements */

/* Data must not be kept beyond the life of its variable. */
static void search_declaration(Search *search, const Symbol *variable, Location location)
{
    if (variable->kind == SYMBOL_VARIABLE && variable->storage == STORAGE_AUTOMATIC &&
        variable->type->kind != TYPE_FOREIGN &&
        (may_hold_kept_data(search, variable) || has_attribute(variable->attributes, "cleanup")))
        obstruct(search, string_format("the life of '%s'", variable->name), location);
}

static void search_fixed(Search *search, Expr *expr)
{
    bool was_fixed = search->is_fixed;
    search->is_fixed = true;
    search_expr(search, &expr);
    search->is_fixed = was_fixed;
}

/* The bounds of a section, and the way to its base. */
static void search_variable(Search *search, Expr *variable)
{
    ExprList ranges = section_ranges(variable);
    Expr *array = section_array(variable);
    list_each (range, ranges) {
        search_fixed(search, range_first(range));
        search_fixed(search, range_count(range));
    }
    search_fixed(search, ranges.count && array->type->kind == TYPE_POINTER
                             ? array
                             : expr_unary(OP_ADDRESS, expr_copy(array)));
}

static void search_clauses(Search *search, const Directive *directive)
{
    list_each (clause, directive->clauses) {
        if (clause->kind == CLAUSE_IF || clause->kind == CLAUSE_SELF || clause->kind == CLAUSE_ASYNC ||
            clause->kind == CLAUSE_DEVICEPTR)
            obstruct(search, string_format("the '%s' clause", clause_name(clause->kind)),
                     directive->location);
        search->found.zeroes += (clause->modifiers & MODIFIER_ZERO) != 0;
        list_each (argument, clause->arguments) {
            if (clause_is_data(clause->kind))
                search_variable(search, argument);
            else if (argument->kind != EXPR_SECTION)
                search_fixed(search, argument);
        }
    }
}

static void search_region(Search *search, ComputeRegion *region)
{
    Visitor visitor = searcher(search);
    search->found.regions++;
    if (region->snapshots.count)
        obstruct(search, "the firstprivate array", region->directive->location);
    list_each (action, region->implicit_actions) {
        search_variable(search, action->variable);
        search_fixed(search, action->condition);
    }
    for (int i = 0; i < region->before.count; i++)
        walk_stmt(&region->before.items[i], &visitor);
    walk_stmt(&region->device_version, &visitor);
    for (int i = 0; i < region->after.count; i++)
        walk_stmt(&region->after.items[i], &visitor);
}

/* Data cannot be put back while a construct uses it, so its body must never ask for that. */
static void search_construct(Search *search, Stmt *construct)
{
    const Copies *all = search->finder->copies;
    HostTouches *found = &search->found, before = *found;
    ComputeRegion *region = map_get(&all->regions, construct);
    Visitor visitor = searcher(search);
    search_clauses(search, construct->directive);
    int zeroes = found->zeroes;
    if (region)
        search_region(search, region);
    else
        walk_stmt(&construct->body, &visitor);
    const CopyList *copies = map_get(&all->of_construct, construct);
    if (!copies || found->guards > before.guards || found->zeroes > zeroes ||
        (!region && found->tests > before.tests))
        return;
    list_each (copy, *copies) {
        found->copies++;
        found->explicit_copies += !copy.is_implicit;
    }
    list_add(&found->edits, (Edit){.kind = EDIT_CONSTRUCT, .construct = construct});
}

/* A test for each element would slow the host's own loops. */
static void search_loop(Search *search, Stmt *loop)
{
    HostTouches before = search->found;
    Visitor visitor = searcher(search);
    walk_parts(loop, &visitor);
    if (search->found.regions == before.regions && search->found.tests > before.tests)
        obstruct_by_last_test(search);
}

static bool visit_stmt(Stmt **slot, void *context)
{
    Search *search = context;
    Stmt *stmt = *slot;
    if (jump_skips_cleanups(stmt))
        obstruct_for_good(search, "the computed 'goto'", stmt->location);
    if (stmt_is_compute_region(stmt) || stmt_is_directive(stmt, DIRECTIVE_DATA)) {
        search_construct(search, stmt);
    } else if (stmt->kind == STMT_DIRECTIVE || stmt->kind == STMT_ASM ||
               (stmt->kind == STMT_PRAGMA && string_starts_with(stmt->text, "omp"))) {
        obstruct(search, stmt->kind == STMT_ASM ? "the 'asm'" : "the directive", stmt->location);
    } else if (stmt->kind == STMT_IF) {
        search_expr(search, &stmt->value);
        search_guarded(search, &stmt->body, NULL);
        search_guarded(search, &stmt->otherwise, NULL);
    } else if (stmt_may_repeat(stmt)) {
        search_loop(search, stmt);
    } else {
        if (stmt->kind == STMT_DECLARATION)
            search_declaration(search, stmt->symbol, stmt->location);
        return stmt->kind != STMT_DECLARATION || stmt->symbol->storage == STORAGE_AUTOMATIC;
    }
    return false;
}

static Visitor searcher(Search *search)
{
    return (Visitor){.stmt = visit_stmt, .expr = visit_expr, .after_expr = leave_expr, .context = search};
}

HostTouches host_touches_of(TouchFinder *finder, Symbol *function, Stmt **slot)
{
    Search search = {.finder = finder, .function = function};
    Visitor visitor = searcher(&search);
    walk_stmt(slot, &visitor);
    if (search.lasting)
        search.found.obstacle = search.lasting;
    return search.found;
}
