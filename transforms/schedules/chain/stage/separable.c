/* Arithmetic that wraps at 32 bits may be widened once. A sum that then differs from the true one does so by
 * more than any array that is fused has elements. */
#include "transforms/schedules/chain/stage/separable.h"

#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "transforms/analysis/syntax/lvalues.h"
#include "transforms/analysis/syntax/widening.h"
#include "transforms/analysis/values/linear.h"

typedef struct {
    Separation whole;
    bool may_wrap;
    int widenings; /* of what may have wrapped */
} Term;

static Term term_of(const Peeled *peeled, const Expr *expr);

static bool has_one_loop(unsigned loops)
{
    return (loops & (loops - 1)) == 0;
}

static Term sum_of(Term a, Term b)
{
    return (Term){{a.whole.loops | b.whole.loops, a.whole.is_separable && b.whole.is_separable,
                   a.whole.is_linear && b.whole.is_linear},
                  a.may_wrap || b.may_wrap,
                  a.widenings + b.widenings};
}

/* Any function of one index is a term. */
static Term function_of(unsigned loops)
{
    return (Term){.whole = {loops, has_one_loop(loops), loops == 0}};
}

static Term widened(const Peeled *peeled, Term term)
{
    if (term.may_wrap && has_one_loop(term.whole.loops) && peeled->count > 1)
        return function_of(term.whole.loops);
    term.widenings += term.may_wrap;
    term.may_wrap = false;
    return term;
}

static Expr *with_zeros(const Peeled *peeled, const Expr *expr, unsigned loops)
{
    Substitution substitution = {0};
    for (int loop = 0; loop < peeled->count; loop++)
        if (loops >> loop & 1)
            map_put(&substitution.values, peeled->shapes[loop].index,
                    expr_integer(0, type_unqualified(peeled->shapes[loop].index->type)));
    return clone_expr(expr, &substitution);
}

/* In x > 0 ? c - 1 : c, the other indices move both sides alike. */
static bool moves_alike(const Peeled *peeled, const Expr *choice, unsigned deciding)
{
    int64_t difference = 0;
    if (!type_is_integer(choice->type))
        return false;
    Expr *one = expr_binary(OP_ADD, with_zeros(peeled, choice->left, deciding),
                            with_zeros(peeled, choice->right, ~0U));
    Expr *other = expr_binary(OP_ADD, with_zeros(peeled, choice->right, deciding),
                              with_zeros(peeled, choice->left, ~0U));
    return differ_by_constant(one, other, &difference) && difference == 0;
}

static Term choice_of(const Peeled *peeled, const Expr *choice)
{
    unsigned deciding = term_of(peeled, choice->condition).whole.loops;
    Term sides = sum_of(term_of(peeled, choice->left), term_of(peeled, choice->right));
    if (deciding == 0)
        return sides;
    if (has_one_loop(deciding | sides.whole.loops) || !has_one_loop(deciding) ||
        !moves_alike(peeled, choice, deciding))
        return function_of(deciding | sides.whole.loops);
    sides.whole.loops |= deciding;
    sides.whole.is_linear = false;
    return sides;
}

static Term conversion_of(const Peeled *peeled, const Expr *cast)
{
    Term term = term_of(peeled, cast->left);
    const Type *from = cast->left->type, *to = cast->type;
    if (to->kind == TYPE_POINTER && !type_is_arithmetic(from))
        return term;
    if (!type_is_integer(from) || !type_is_integer(to) || type_size(to) < 4 || type_size(to) > 8)
        return function_of(term.whole.loops);
    if (type_size(to) > type_size(from))
        return widened(peeled, term);
    term.may_wrap |= type_size(to) == 4 && !type_holds_values_of(to, from) && term.whole.loops;
    return term;
}

static Term arithmetic_of(const Peeled *peeled, const Expr *expr)
{
    Term left = term_of(peeled, expr->left),
         right = expr->right ? term_of(peeled, expr->right) : function_of(0);
    bool is_address = !type_is_arithmetic(expr->type) || expr->kind == EXPR_INDEX;
    Term sum = is_address ? sum_of(widened(peeled, left), widened(peeled, right)) : sum_of(left, right);
    bool adds = expr->kind == EXPR_INDEX || expr->op == OP_ADD || expr->op == OP_SUBTRACT ||
                expr->op == OP_NEGATE || expr->op == OP_PLUS || expr->op == OP_ADDRESS ||
                expr->op == OP_DEREFERENCE;
    bool scales = (expr->op == OP_MULTIPLY && (!left.whole.loops || !right.whole.loops)) ||
                  (expr->op == OP_SHIFT_LEFT && !right.whole.loops);
    if (!adds && !scales)
        return function_of(sum.whole.loops);
    sum.may_wrap |= !is_address && !expr_is_indirection(expr) && type_is_unsigned(expr->type) &&
                    type_size(expr->type) < 8 && sum.whole.loops;
    return sum;
}

static Term term_of(const Peeled *peeled, const Expr *expr)
{
    Term term = function_of(0);
    for (int loop = 0; expr->kind == EXPR_NAME && loop < peeled->count; loop++)
        term.whole.loops |= (unsigned)(expr->symbol == peeled->shapes[loop].index) << loop;
    if (expr->kind == EXPR_MEMBER)
        return term_of(peeled, expr->left);
    if (expr->kind == EXPR_CAST)
        return conversion_of(peeled, expr);
    if (expr->kind == EXPR_CONDITIONAL)
        return choice_of(peeled, expr);
    if (expr->kind == EXPR_UNARY || expr->kind == EXPR_BINARY || expr->kind == EXPR_INDEX)
        return arithmetic_of(peeled, expr);
    list_each (argument, expr->arguments)
        term = function_of(term.whole.loops | term_of(peeled, argument).whole.loops);
    return term;
}

Separation separation_of(const Peeled *peeled, const Expr *expr)
{
    Term term = term_of(peeled, expr);
    return term.widenings > 1 ? function_of(term.whole.loops).whole : term.whole;
}
