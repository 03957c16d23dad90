/* Three kinds of update are rewritten, each into one that is still a reduction for the loops within:
 *
 *     s += x;              s += (unsigned)x;               a share may overflow where the total does not
 *     m = m > x ? m : x;   m = m > x || m != m ? m : x;    a NaN must reach the total
 *     s = s || x;          s = s && !x;                    only a true start can differ from 0 and 1
 */
#include "transforms/offload/reductions/shares.h"

#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/walk.h"
#include "transforms/analysis/syntax/widening.h"
#include "transforms/offload/reductions/update_rewriting.h"

/* ---- Rewriting */

/* No thread has time to overflow a sum of constants, or of numbers that are half as wide. */
static bool may_overflow(const Update *update, const UpdateStep *step)
{
    int64_t constant = 0;
    const Expr *operand = expr_unwidened(step->operand);
    bool is_small = type_size(operand->type) < type_size(step->type) || expr_is_truth_value(operand) ||
                    (constant_integer(operand, &constant) && constant >= INT16_MIN && constant <= INT16_MAX);
    return type_is_integer(step->type) && !type_is_unsigned(step->type) && type_size(step->type) <= 8 &&
           update->target->type->kind != TYPE_BOOL && (step->op == OP_MULTIPLY || !is_small);
}

static Expr *wrapping_step(const Update *update, const UpdateStep *step)
{
    Type *wrapping = type_basic(type_size(step->type) == 8 ? TYPE_UNSIGNED_LONG : TYPE_UNSIGNED_INT);
    Expr *operand = expr_copy(step->operand);
    return expr_update(step->op, expr_copy(update->target),
                       may_overflow(update, step) ? expr_cast(operand, wrapping) : operand);
}

static bool forgets_nan(const Update *update, const UpdateStep *step)
{
    return type_is_floating(update->target->type) && (step->nans & NAN_LEAVES);
}

static Expr *nan_keeping_step(const Update *update, const UpdateStep *step)
{
    const Expr *target = update->target;
    if (!(step->nans & NAN_ENTERS))
        return choosing_step(update, step);
    Expr *keeps = expr_binary(OP_OR, expr_binary(step->op, expr_copy(target), expr_copy(step->operand)),
                              expr_binary(OP_NOT_EQUAL, expr_copy(target), expr_copy(target)));
    return expr_assign(expr_copy(target),
                       expr_conditional(keeps, expr_copy(target), expr_copy(step->operand)));
}

static Expr *negated_step(const Update *update, const UpdateStep *step)
{
    Expr *own = expr_copy(update->target);
    Expr *fails = expr_unary(OP_NOT, expr_copy(step->operand));
    return expr_assign(expr_copy(update->target),
                       step->is_reversed ? expr_binary(OP_AND, fails, own) : expr_binary(OP_AND, own, fails));
}

static bool negate_clause(Stmt **slot, void *share)
{
    LoopPlan *plan = (*slot)->plan;
    for (int i = 0; plan && i < plan->reductions.count; i++)
        if (clause_variable_root(plan->reductions.items[i].variable) == share)
            plan->reductions.items[i].op = REDUCE_AND;
    return true;
}

/* ---- Choosing the operator */

static bool holds_other_than(Type *type, bool (*is_plain)(const Type *))
{
    type = type_element(type);
    return type_is_record(type) || !is_plain(type);
}

static bool is_bool(const Type *type)
{
    return type->kind == TYPE_BOOL;
}

/* `understood` is NULL where the body may do anything; whatever NaN its shares then end with is passed on. */
static Combiner choice_combiner(Combiner plain, const Reducing *understood)
{
    unsigned nans = understood ? understood->nans : NAN_ENTERS;
    if (nans == NAN_LEAVES)
        return plain + (COMBINE_MAX_OF_NUMBERS - COMBINE_MAX);
    if (understood && (nans & NAN_ENTERS))
        rewrite_updates(understood, forgets_nan, nan_keeping_step);
    if (nans & NAN_LEAVES)
        return plain + (COMBINE_MAX_OR_NEW_NAN - COMBINE_MAX);
    return nans ? plain + (COMBINE_MAX_OR_NAN - COMBINE_MAX) : plain;
}

static Combiner logical_combiner(Stmt *body, const Expr *share, ReductionOperator op,
                                 const Reducing *understood)
{
    if (!understood)
        return op == REDUCE_AND ? COMBINE_CLEARED_FLAG : COMBINE_RAISED_FLAG;
    if (op == REDUCE_AND)
        return COMBINE_ALL;
    rewrite_updates(understood, NULL, negated_step);
    list_each (placed, understood->updates)
        if (placed.stmt->kind == STMT_EXPRESSION)
            stmt_commented(placed.stmt, "A share of || holds its negation.");
    walk_stmt(&body, &(Visitor){.stmt = negate_clause, .context = clause_variable_root(share)});
    return COMBINE_NONE;
}

Combiner share_prepare(Stmt *body, const Expr *share, ReductionOperator op)
{
    static const Combiner plain[] = {
        [REDUCE_SUM] = COMBINE_SUM,         [REDUCE_PRODUCT] = COMBINE_PRODUCT,
        [REDUCE_MAX] = COMBINE_MAX,         [REDUCE_MIN] = COMBINE_MIN,
        [REDUCE_BIT_AND] = COMBINE_BIT_AND, [REDUCE_BIT_OR] = COMBINE_BIT_OR,
        [REDUCE_BIT_XOR] = COMBINE_BIT_XOR, [REDUCE_AND] = COMBINE_AND,
        [REDUCE_OR] = COMBINE_OR,
    };
    Reducing reducing = reducing_of(body, share);
    bool is_understood = reducing_is_possible(&reducing) && reducing.op == op;
    const Reducing *understood = is_understood ? &reducing : NULL;
    if ((op == REDUCE_MAX || op == REDUCE_MIN) && holds_other_than(share->type, type_is_integer))
        return choice_combiner(plain[op], understood);
    /* `if (ok) ok = ok && x` is no flag: it turns a 5 into 1. */
    bool normalises = !understood && op == REDUCE_AND && reducing.op == op;
    if ((op == REDUCE_AND || op == REDUCE_OR) && !normalises && holds_other_than(share->type, is_bool))
        return logical_combiner(body, share, op, understood);
    if (understood && (op == REDUCE_SUM || op == REDUCE_PRODUCT))
        rewrite_updates(understood, may_overflow, wrapping_step);
    return plain[op];
}

/* ---- Using it */

static Expr *call_operator(Intrinsic intrinsic, Combiner op, Type *type, ExprList arguments)
{
    type = type_unqualified(type);
    Expr *function = expr_intrinsic(intrinsic, NULL);
    function->integer = op;
    return expr_invoke(expr_instantiate(function, EXPRS(expr_type(type))), type, arguments);
}

Expr *reduction_identity(Combiner op, Type *type)
{
    return call_operator(INTRINSIC_SHARE_IDENTITY, op, type, NO_EXPRS);
}

Expr *reduction_apply(Combiner op, Expr *value, Expr *total)
{
    return call_operator(INTRINSIC_SHARE_APPLY, op, value->type, EXPRS(value, total));
}
