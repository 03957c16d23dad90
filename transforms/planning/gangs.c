/* Whether a region's gangs can be told apart. If not, it means what it would with one gang, and is split into
 * kernels that each choose their own shape. Otherwise it is one kernel, with a block for each gang. */
#include "transforms/planning/region.h"

#include "ast/build.h"
#include "ast/clone.h"
#include "ast/query.h"
#include "ast/rewrite.h"
#include "ast/spell.h"
#include "ast/walk.h"
#include "transforms/analysis/effects.h"
#include "transforms/analysis/scalars.h"
#include "transforms/directives/routine.h"
#include "transforms/planning/independence.h"
#include "transforms/planning/privates.h"

/* What a region does outside its gang loops. */
typedef struct {
    Stmt *redundant; /* a copy of the body without them */
    StmtList loops;
    bool repeats_loops; /* one of them stands in a serial loop */
} Outside;

static bool cut_gang_loop(Stmt **slot, void *context)
{
    Outside *outside = context;
    if (!stmt_is_parallel_loop(*slot)) {
        outside->repeats_loops |= stmt_is_loop(*slot) && stmt_holds_parallel_loop(*slot);
        return true;
    }
    list_add(&outside->loops, *slot);
    *slot = stmt_new(STMT_EMPTY, (*slot)->location);
    return false;
}

static Outside outside_gang_loops(Stmt *body)
{
    Outside outside = {.redundant = clone_stmt(body, NULL)};
    walk_stmt(&outside.redundant, &(Visitor){.stmt = cut_gang_loop, .context = &outside});
    return outside;
}

static Expr *region_gang_count(const Region *region)
{
    const Clause *clause = directive_clause(region->directive, CLAUSE_NUM_GANGS);
    if (!clause || region->directive->kind != DIRECTIVE_PARALLEL)
        return NULL;
    Expr *count = expr_integer(1, type_basic(TYPE_LONG));
    list_each (dimension, clause->arguments)
        count = expr_folded(OP_MULTIPLY, count, expr_copy(dimension));
    return count;
}

static bool calls_gang_routine(Expr *expr, void *context)
{
    (void)context;
    return expr_callee(expr) && routine_level(expr_callee(expr)) == LEVEL_GANG;
}

static bool may_be_parallel(Stmt *stmt, void *context)
{
    (void)context;
    return stmt->plan && stmt->plan->mode != LOOP_SERIAL;
}

/* Memory or a jump that would have to reach from one kernel to the next. */
static bool ties_kernels_together(Stmt *stmt)
{
    if (!stmt || may_be_parallel(stmt, NULL))
        return false;
    if (stmt->kind == STMT_SWITCH)
        return effects_of_stmt(stmt).continues;
    if (stmt->kind == STMT_GOTO || stmt->kind == STMT_LABEL)
        return true;
    bool holds_loops = stmt->statements.count && stmt_any(stmt, may_be_parallel, NULL);
    list_each (inner, stmt->statements) {
        if (ties_kernels_together(inner))
            return true;
        if (!holds_loops || inner->kind != STMT_DECLARATION || inner->symbol->kind != SYMBOL_VARIABLE)
            continue;
        if (!type_is_scalar(inner->symbol->type) ||
            list_has(effects_of_stmt(statements_after(stmt->statements, inner_index)).escaping,
                     inner->symbol))
            return true;
    }
    return ties_kernels_together(stmt->body) || ties_kernels_together(stmt->otherwise);
}

void reduce_through_own_copies(Unit *unit, Stmt *body, ReductionList reductions)
{
    list_each (reduction, reductions) {
        Symbol *variable = reduction.variable->symbol;
        Symbol *share = private_variable_like(variable);
        replace_variable(body, variable, share);
        prepend_statements(&body,
                           STMTS(stmt_define(share, reduction_identity(unit, reduction.op, share->type))));
        Expr *total = reduction_combine(unit, reduction.op, expr_name(variable), expr_name(share));
        list_add(&body->statements, stmt_expression(expr_assign(expr_name(variable), total)));
    }
}

/* Of the construct's reductions, those for which a gang needs a copy of its own. The others go straight to
 * the variable. */
static ReductionList reductions_outside_loops(const Region *region, ReductionList reductions, bool has_count)
{
    Stmt *redundant = outside_gang_loops(region->body).redundant;
    ReductionList needed = {0};
    list_each (reduction, reductions) {
        Symbol *root = clause_variable_root(reduction.variable);
        ReductionOperator op = REDUCE_SUM;
        bool is_scalar = reduction.variable->kind == EXPR_NAME && type_is_arithmetic(root->type);
        if (!stmt_mentions(redundant, root))
            continue;
        if (is_scalar && (has_count || !scalar_is_reduction(redundant, root, &op) || op != reduction.op))
            list_add(&needed, reduction);
        else if (has_count)
            error_at(region->unit->diagnostics, reduction.variable->location,
                     "with num_gangs, a reduction of '%s' must be done inside loops; put the statement in a "
                     "gang loop",
                     expr_spelling(reduction.variable));
    }
    return needed;
}

/* An outer variable through which one gang loop may pass data to another, or to its own next run. */
static const Symbol *passed_between_loops(const Region *region, const Outside *outside)
{
    list_each (variable, region->outer_variables) {
        if (type_is_arithmetic(variable->type) && !region_copies_scalar(region, variable))
            continue;
        int users = stmt_mentions(outside->redundant, variable);
        bool is_written = false;
        list_each (loop, outside->loops) {
            if (!stmt_mentions(loop, variable))
                continue;
            users++;
            is_written |=
                stmt_may_write_through(loop, variable) || list_has(effects_of_stmt(loop).written, variable);
        }
        if (is_written && (users > 1 || outside->repeats_loops))
            return variable;
    }
    return NULL;
}

static bool writes_outer_data(const Region *region, Stmt *redundant)
{
    Effects effects = effects_of_stmt(redundant);
    list_each (variable, region->outer_variables)
        if (list_has(effects.written, variable) ||
            (!type_is_arithmetic(variable->type) && stmt_mentions(redundant, variable) &&
             stmt_may_write_through(redundant, variable)))
            return true;
    return false;
}

/* The body is one call of a gang routine, which is one gang loop as far as can be seen. */
static bool is_one_shareable_call(const Region *region)
{
    const Stmt *stmt = stmt_unbraced(region->body);
    if (stmt->kind != STMT_EXPRESSION || !calls_gang_routine(stmt->value, NULL))
        return false;
    const Symbol *routine = expr_callee(stmt->value);
    if (!routine->twin || !routine->twin->body)
        return true;
    Outside outside = outside_gang_loops(routine->twin->body);
    Effects effects = effects_of_stmt(outside.redundant);
    return outside.loops.count == 1 && !outside.repeats_loops &&
           !outside.loops.items[0]->plan->reductions.count && !effects.writes_memory &&
           !effects.has_unknown_effects;
}

/* Gangs do not wait for each other, so whatever counts on that must have just one. */
static bool needs_one_gang(const Region *region, const Outside *outside, bool has_gang_call)
{
    if (region->directive->kind != DIRECTIVE_PARALLEL)
        return true;
    if (has_gang_call)
        return !is_one_shareable_call(region);
    const Symbol *passed = passed_between_loops(region, outside);
    if (passed)
        warning_at(
            region->unit->diagnostics, region->directive->location,
            "this region runs as one gang: its gangs have private state, so it cannot be split into kernels, "
            "and its loops pass data through '%s'",
            passed->name);
    if (passed || !outside->loops.count)
        return true;
    return !region_gang_count(region) && writes_outer_data(region, outside->redundant);
}

KernelGangs *region_gangs(Region *region, ReductionList reductions)
{
    Expr *count = region_gang_count(region);
    if (reductions.count)
        reductions = reductions_outside_loops(region, reductions, count != NULL);
    if (count)
        region->gang_results = reductions;
    else
        reduce_through_own_copies(region->unit, region->body, reductions);
    Outside outside = outside_gang_loops(region->body);
    Effects effects = effects_of_stmt(outside.redundant);
    bool has_gang_call = stmt_any_expr(region->body, calls_gang_routine, NULL);
    /* Plain stores by every gang are a race unless they all store the same, so they do not count the gangs.
     */
    bool is_counted = count && (region->gang_results.count || region->gangs_keep_state ||
                                effects.has_atomics || (effects.has_unknown_effects && !outside.loops.count));
    bool is_serial = region->directive->kind == DIRECTIVE_SERIAL;
    if (!is_counted && !is_serial && !has_gang_call && !ties_kernels_together(region->body))
        return NULL;
    KernelGangs *gangs = NEW(KernelGangs);
    gangs->are_counted = is_counted;
    gangs->count = !is_counted && needs_one_gang(region, &outside, has_gang_call) ? expr_int(1) : count;
    return gangs;
}
