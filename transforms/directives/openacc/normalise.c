/* Brings directives to the one form that later passes know:
 *
 * - No combined construct, `loop`, `cache`, `routine` or device_type group is left. Directive.name and text
 *   keep the user's words.
 * - Every `for` in a compute construct or a routine has a LoopPlan, and no foreign pragma stands there.
 * - An `omp atomic` in either is an atomic directive.
 * - A compute construct has its data, private, firstprivate and size clauses, and the `default` of the data
 *   construct around it. A combined construct's private and reduction clauses went to its loop. A reduced
 *   array, section or struct has a copy clause, and a reduced scalar has none where that says nothing.
 * - A `declare` in a function is a data construct around the rest of its block.
 * - A pointer in a data clause has bounds if any are known.
 * - Device code names a function only to call it, and calls through no pointer that may lead to a routine.
 * - Every function that device code reaches and the unit defines has a `routine` in Symbol.offload. */
#include "transforms/directives/openacc/normalise.h"

#include <string.h>

#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/inspect/spell.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/exposure.h"
#include "transforms/analysis/syntax/jumps.h"
#include "transforms/directives/device_view.h"
#include "transforms/directives/openacc/openmp.h"
#include "transforms/directives/routine.h"
#include "transforms/directives/sections.h"
#include "transforms/passes.h"

typedef struct {
    Unit *unit;
    Symbol *function;
    StmtList data;              /* the open data constructs */
    const Exposures *exposures; /* of the unit, once they are needed */
    SymbolList left_on_device;  /* of that function */
} Normaliser;

/* ---- Combined constructs */

static bool belongs_to_loop(ClauseKind kind)
{
    return (kind >= CLAUSE_COLLAPSE && kind <= CLAUSE_TILE) || kind == CLAUSE_CHUNKSIZE ||
           kind == CLAUSE_PRIVATE || kind == CLAUSE_REDUCTION;
}

static bool has_data_clause_for(const Directive *directive, const Symbol *variable)
{
    list_each (clause, directive->clauses)
        if (clause_is_data(clause->kind))
            list_each (argument, clause->arguments)
                if (clause_variable_root(argument) == variable)
                    return true;
    return false;
}

/* A reduction implies a copy (2.6.2). The planner has a cheaper way for scalar variables. */
static void copy_reduced_aggregates(Directive *directive)
{
    ExprList copies = {0};
    list_each (clause, directive->clauses)
        if (clause->kind == CLAUSE_REDUCTION)
            list_each (variable, clause->arguments)
                if (!(variable->kind == EXPR_NAME && type_is_scalar(variable->type)) &&
                    !has_data_clause_for(directive, clause_variable_root(variable)))
                    list_add(&copies, expr_copy(variable));
    if (copies.count)
        directive_add_clause(directive, CLAUSE_COPY, copies);
}

/* Another data clause that reached the variable would decide alone how it moves. */
static bool is_copy_implied(Normaliser *normaliser, const Directive *directive, const Expr *variable)
{
    if (variable->kind != EXPR_NAME || !type_is_arithmetic(variable->type) ||
        variable->symbol->storage != STORAGE_AUTOMATIC)
        return false;
    int reductions = 0, others = 0;
    list_each (clause, directive->clauses)
        list_each (argument, clause->arguments) {
            reductions += clause->kind == CLAUSE_REDUCTION && expr_equal(argument, variable);
            others += clause_is_data(clause->kind) && argument != variable && expr_equal(argument, variable);
        }
    if (!reductions || others)
        return false;
    if (!normaliser->exposures)
        normaliser->exposures = exposures_in(normaliser->unit->root);
    return !variable_exposure(normaliser->exposures, variable->symbol);
}

/* So a scalar gets that way also where the copy is spelled out. That way waits, which `async` must not. */
static void drop_copies_of_reduced_scalars(Normaliser *normaliser, Directive *directive)
{
    if (directive_clause(directive, CLAUSE_ASYNC))
        return;
    __typeof__(directive->clauses) clauses = {0};
    list_each (clause, directive->clauses) {
        bool is_copy = clause->kind == CLAUSE_COPY && !clause->modifiers;
        ExprList kept = {0};
        list_each (variable, clause->arguments)
            if (!is_copy || !is_copy_implied(normaliser, directive, variable))
                list_add(&kept, variable);
        clause->arguments = kept;
        if (!is_copy || kept.count)
            list_add(&clauses, clause);
    }
    directive->clauses = clauses;
}

static void split_combined(Stmt *stmt, DirectiveKind compute_kind)
{
    const Directive *combined = stmt->directive;
    Directive *compute = directive_derived(combined, compute_kind);
    Directive *loop = directive_derived(combined, DIRECTIVE_LOOP);
    list_each (clause, combined->clauses)
        list_add(belongs_to_loop(clause->kind) ? &loop->clauses : &compute->clauses, clause);
    stmt->directive = compute;
    stmt->body = stmt_directive(loop, stmt->body);
}

/* Only a parameter written as an array passes the checks as a reduced pointer. */
static void bound_reduced_parameters(const Directive *directive)
{
    list_each (clause, directive->clauses)
        list_each (variable, clause->arguments)
            if (clause->kind == CLAUSE_REDUCTION && variable->type->kind == TYPE_POINTER)
                clause->arguments.items[variable_index] =
                    expr_section(variable, expr_int(0), declared_length(variable));
}

static void normalise_compute(Normaliser *normaliser, Stmt *stmt)
{
    copy_reduced_aggregates(stmt->directive);
    drop_copies_of_reduced_scalars(normaliser, stmt->directive);
    if (stmt_is_directive(stmt, DIRECTIVE_PARALLEL_LOOP))
        split_combined(stmt, DIRECTIVE_PARALLEL);
    else if (stmt_is_directive(stmt, DIRECTIVE_SERIAL_LOOP))
        split_combined(stmt, DIRECTIVE_SERIAL);
    else if (stmt_is_directive(stmt, DIRECTIVE_KERNELS_LOOP))
        split_combined(stmt, DIRECTIVE_KERNELS);
}

/* ---- `declare` in a function (2.13) */

/* The device's copy of a static variable lasts as long as the host's, so it is entered and never left. */
static bool outlives_call(const Clause *clause, const Expr *variable)
{
    const Expr *whole = section_array((Expr *)variable);
    bool stays = clause->kind == CLAUSE_CREATE || clause->kind == CLAUSE_COPYIN ||
                 clause->kind == CLAUSE_DEVICE_RESIDENT;
    return stays && whole->kind == EXPR_NAME && whole->symbol->storage == STORAGE_STATIC &&
           whole->type->kind != TYPE_POINTER;
}

static Stmt *declare_as_data(const Normaliser *normaliser, const Stmt *declare, Stmt *rest)
{
    Directive *data = directive_derived(declare->directive, DIRECTIVE_DATA);
    Directive *lasting = directive_derived(declare->directive, DIRECTIVE_ENTER_DATA);
    list_each (clause, declare->directive->clauses)
        list_each (variable, clause->arguments) {
            directive_add_clause(data, clause->kind, EXPRS(variable))->modifiers = clause->modifiers;
            if (outlives_call(clause, variable))
                directive_add_clause(lasting, CLAUSE_COPYIN, EXPRS(expr_copy(variable)));
        }
    StmtList entries = jumps_into(rest, normaliser->function);
    list_each (jump, entries)
        error_at(normaliser->unit->diagnostics, jump->location,
                 "'%s' cannot jump past a 'declare' directive; put the directive first", jump_name(jump));
    Stmt *construct = stmt_directive(data, rest);
    construct->comments = declare->comments;
    return lasting->clauses.count ? stmt_sequence(STMTS(stmt_directive(lasting, NULL), construct))
                                  : construct;
}

static void enclose_rest_of_block(const Normaliser *normaliser, StmtList *statements)
{
    list_each (stmt, *statements) {
        if (!stmt_is_directive(stmt, DIRECTIVE_DECLARE))
            continue;
        int next = stmt_index + 1;
        Stmt *rest = stmt_block(stmt_list(statements->items + next, statements->count - next));
        statements->items[stmt_index] = declare_as_data(normaliser, stmt, rest);
        statements->count = next;
    }
}

/* ---- Step one: each directive by itself */

static bool is_gone(const Stmt *stmt)
{
    return stmt_is_directive(stmt, DIRECTIVE_CACHE) || stmt_is_directive(stmt, DIRECTIVE_ROUTINE);
}

static void note_cache_hints(Unit *unit, const Directive *cache)
{
    list_each (clause, cache->clauses) {
        list_each (variable, clause->arguments) {
            const Symbol *array = clause_variable_root(variable);
            list_add(&unit->cache_hints,
                     (CacheHint){cache->location, expr_spelling(variable), array ? array->name : NULL});
        }
    }
}

/* Removes some of a block's statements, but not their comments. */
static void remove_from_block(Stmt *block, bool (*is_unwanted)(const Stmt *))
{
    StmtList kept = {0};
    StringList comments = {0};
    list_each (stmt, block->statements) {
        list_each (comment, stmt->comments)
            list_add(&comments, comment);
        if (is_unwanted(stmt))
            continue;
        stmt->comments = comments;
        comments = (StringList){0};
        list_add(&kept, stmt);
    }
    block->statements = kept;
}

static bool is_omp_loop(const Stmt *stmt)
{
    return stmt->kind == STMT_PRAGMA && stmt->body && string_starts_with(stmt->text, "omp ") &&
           (strstr(stmt->text, " for") || strstr(stmt->text, " simd"));
}

static bool simplify(Stmt **slot, void *context)
{
    Normaliser *normaliser = context;
    if (is_omp_loop(*slot) && stmt_is_compute_region((*slot)->body)) {
        warning_at(normaliser->unit->diagnostics, (*slot)->location,
                   "this OpenMP directive is set aside, since its loop belongs to '%s'",
                   (*slot)->body->directive->name);
        *slot = (*slot)->body;
    }
    Stmt *stmt = *slot;
    if (stmt_is_function_definition(stmt))
        normaliser->function = stmt->symbol;
    if (stmt->kind == STMT_BLOCK)
        enclose_rest_of_block(normaliser, &stmt->statements);
    if (stmt->kind == STMT_DECLARATION && stmt->symbol->offload)
        resolve_device_types(normaliser->unit, stmt->symbol->offload);
    if (stmt->kind != STMT_DIRECTIVE)
        return true;
    resolve_device_types(normaliser->unit, stmt->directive);
    bound_reduced_parameters(stmt->directive);
    if (stmt_is_directive(stmt, DIRECTIVE_CACHE))
        note_cache_hints(normaliser->unit, stmt->directive);
    if (stmt_is_compute_region(stmt))
        normalise_compute(normaliser, stmt);
    return true;
}

static void drop_hints(Stmt **slot, void *context)
{
    (void)context;
    Stmt *stmt = *slot;
    if (stmt->body && is_gone(stmt->body))
        stmt->body = stmt->body->body ? stmt->body->body : stmt_new(STMT_EMPTY, stmt->body->location);
    if (stmt->otherwise && is_gone(stmt->otherwise))
        stmt->otherwise = stmt->otherwise->body;
    list_each (inner, stmt->statements)
        if (is_gone(inner) && inner->body)
            stmt->statements.items[inner_index] = inner->body;
    remove_from_block(stmt, is_gone);
}

/* ---- Step two: loops */

static bool is_bare_pragma(const Stmt *stmt)
{
    return stmt->kind == STMT_PRAGMA && !stmt->body;
}

static void drop_pragma(Stmt **slot, void *context)
{
    (void)context;
    if ((*slot)->kind == STMT_PRAGMA && (*slot)->body)
        *slot = (*slot)->body;
    else
        remove_from_block(*slot, is_bare_pragma);
}

void drop_foreign_pragmas(Stmt **body)
{
    walk_stmt(body, &(Visitor){.after_stmt = drop_pragma});
}

static bool plan_loops(Stmt **slot, void *unit)
{
    Stmt *stmt = *slot;
    if (stmt_is_function_definition(stmt))
        plan_directed_loops(unit, &stmt->symbol->body, DIRECTIVE_ROUTINE);
    if (!stmt_is_compute_region(stmt))
        return true;
    adopt_openmp(unit, &stmt->body);
    drop_foreign_pragmas(&stmt->body);
    drop_empty_asm(&stmt->body);
    plan_directed_loops(unit, &stmt->body, stmt->directive->kind);
    plan_plain_loops(&stmt->body, stmt->directive->kind);
    return false;
}

/* ---- Step three: what depends on the plans, or on the constructs around */

static void inherit_default(const Normaliser *normaliser, Directive *compute)
{
    for (int i = normaliser->data.count - 1; i >= 0 && !directive_clause(compute, CLAUSE_DEFAULT); i--) {
        const Clause *outer = directive_clause(normaliser->data.items[i]->directive, CLAUSE_DEFAULT);
        if (outer)
            directive_add_clause(compute, CLAUSE_DEFAULT, NO_EXPRS)->words = outer->words;
    }
}

static void finish_compute(const Normaliser *normaliser, Stmt *stmt)
{
    inherit_default(normaliser, stmt->directive);
    const Clause *attribute = directive_clause(stmt->directive, CLAUSE_DEFAULT);
    if (attribute && string_equal(attribute->words.items[0], "none"))
        check_default_none(normaliser->unit, stmt, normaliser->data);
    check_levels(normaliser->unit, stmt->directive, stmt->body);
    check_stale_scalars(normaliser->unit, stmt, normaliser->data, normaliser->left_on_device);
    forget_bare_pointers(stmt);
}

static bool finish(Stmt **slot, void *context)
{
    Normaliser *normaliser = context;
    Stmt *stmt = *slot;
    if (stmt_is_function_definition(stmt)) {
        Symbol *function = normaliser->function = stmt->symbol;
        normaliser->left_on_device = scalars_left_on_device(function->body);
        if (function->offload) {
            adopt_openmp(normaliser->unit, &function->body);
            plan_plain_loops(&function->body, DIRECTIVE_ROUTINE);
            check_levels(normaliser->unit, function->offload, function->body);
        }
    }
    const Directive *loop = stmt->plan ? stmt->plan->directive : NULL;
    if (loop && !normaliser->function->offload)
        warning_at(normaliser->unit->diagnostics, loop->location,
                   "this loop runs on the host, since it is in no compute region or routine; did you mean "
                   "'parallel loop'?");
    if (stmt->kind != STMT_DIRECTIVE || stmt_is_directive(stmt, DIRECTIVE_DECLARE))
        return true;
    bound_pointers(normaliser->unit, stmt);
    if (stmt->body) {
        settle_elements(normaliser->unit, normaliser->function, stmt, normaliser->data);
        check_copyouts(normaliser->unit, stmt, normaliser->data);
    }
    if (stmt_is_directive(stmt, DIRECTIVE_DATA))
        list_add(&normaliser->data, stmt);
    if (stmt_is_compute_region(stmt))
        finish_compute(normaliser, stmt);
    return !stmt_is_compute_region(stmt);
}

static void leave_data(Stmt **slot, void *context)
{
    if (!stmt_is_directive(*slot, DIRECTIVE_DATA))
        return;
    forget_bare_pointers(*slot);
    ((Normaliser *)context)->data.count--;
}

void normalise_directives(Unit *unit)
{
    Normaliser normaliser = {.unit = unit};
    walk_stmt(&unit->root, &(Visitor){.stmt = simplify, .after_stmt = drop_hints, .context = &normaliser});
    walk_stmt(&unit->root, &(Visitor){.stmt = plan_loops, .context = unit});
    resolve_function_pointers(unit);
    find_implicit_routines(unit);
    walk_stmt(&unit->root, &(Visitor){.stmt = finish, .after_stmt = leave_data, .context = &normaliser});
}
