/* A clause is the user's word that the order is free. It is not taken where the body shows otherwise. */
#include "transforms/planning/reduction_rules.h"

#include "ast/build.h"
#include "ast/query.h"
#include "ast/spell.h"
#include "ast/walk.h"
#include "transforms/analysis/bounds.h"
#include "transforms/analysis/reductions.h"
#include "transforms/analysis/scalars.h"

/* `ok &= x` under reduction(&&:ok) is what people mean. */
static bool are_alike(ReductionOperator a, ReductionOperator b)
{
    return ((a == REDUCE_AND || a == REDUCE_BIT_AND) && (b == REDUCE_AND || b == REDUCE_BIT_AND)) ||
           ((a == REDUCE_OR || a == REDUCE_BIT_OR) && (b == REDUCE_OR || b == REDUCE_BIT_OR));
}

/* As in a running sum that is stored at each step. A look at a flag or a maximum mostly just saves work. */
static bool shows_running_value(Stmt *loop, const Reduction *reduction, const Effects *effects)
{
    Symbol *variable = expr_variable(reduction->variable);
    bool accumulates =
        reduction->op == REDUCE_SUM || reduction->op == REDUCE_PRODUCT || reduction->op == REDUCE_BIT_XOR;
    return accumulates && variable && type_is_arithmetic(variable->type) && !variable->offload &&
           !list_has(effects->escaping, variable) && scalar_is_read_first(loop->body, variable);
}

static const char *judge_reduction(Unit *unit, Stmt *loop, Reduction *reduction, const Effects *effects,
                                   bool is_recognised)
{
    Reducing reducing = reducing_of(loop->body, reduction->variable);
    const Symbol *variable = expr_variable(reduction->variable);
    /* A temporary that a clause happens to name carries nothing from one iteration to the next. */
    if (reducing.updates.count == 0 ||
        (variable && type_is_arithmetic(variable->type) && !scalar_is_read_first(loop->body, variable)))
        return NULL;
    const char *name = expr_spelling(reduction->variable);
    if (reducing.obstacle)
        return string_format("'%s' %s", name, reducing.obstacle);
    if (reducing.risk && is_recognised)
        return string_format("'%s' %s (a reduction clause would allow that)", name, reducing.risk);
    loop->plan->skips_loads |= is_recognised && reducing.skipped_loads.count > 0;
    if (reducing.has_other_use)
        return shows_running_value(loop, reduction, effects)
                   ? string_format("'%s' is used other than to update it", name)
                   : NULL;
    if (reducing.op != reduction->op && !are_alike(reducing.op, reduction->op))
        warning_at(unit->diagnostics, loop->location,
                   "'%s' has a '%s' reduction, but this loop updates it with '%s', and is reduced with that",
                   name, reduction_spelling(reduction->op), reduction_spelling(reducing.op));
    reduction->op = reducing.op;
    return NULL;
}

const char *judge_reductions(Unit *unit, Stmt *loop, const Effects *effects, SymbolList recognised)
{
    for (int i = 0; i < loop->plan->reductions.count; i++) {
        Reduction *reduction = &loop->plan->reductions.items[i];
        const char *why_not = judge_reduction(
            unit, loop, reduction, effects, list_has(recognised, clause_variable_root(reduction->variable)));
        if (why_not)
            return why_not;
    }
    return NULL;
}

/* ---- Loads behind a short circuit */

/* Notes the variable that a load starts from; true if there is no such one. */
static bool is_untraced_load(Expr *expr, void *variables)
{
    if (expr->kind != EXPR_INDEX && (expr->kind != EXPR_UNARY || expr->op != OP_DEREFERENCE))
        return false;
    Symbol *variable = expr_variable(expr->left);
    if (variable)
        list_add_once((SymbolList *)variables, variable);
    const Expr *array = expr_decayed_array(expr->left);
    return !variable && !(array && array->kind == EXPR_INDEX);
}

Expr *skipped_loads_are_safe(const Nest *nest, Stmt *loop)
{
    SymbolList variables = {0};
    list_each (reduction, loop->plan->reductions) {
        if (!loop->plan->skips_loads || (reduction.op != REDUCE_AND && reduction.op != REDUCE_OR))
            continue;
        ExprList operands = reducing_of(loop->body, reduction.variable).skipped_loads;
        list_each (operand, operands)
            if (expr_any(operand, is_untraced_load, &variables))
                return NULL;
    }
    Expr *test = expr_int(1);
    list_each (variable, variables) {
        Expr *is_held = bounds_on_device(nest, variable);
        if (!is_held)
            return NULL;
        test = expr_folded(OP_AND, test, is_held);
    }
    return test;
}
