/* Only signed sums and products are taken apart: anything that may wrap around is an atom. */
#include "transforms/analysis/values/linear.h"

#include "transforms/analysis/algebra/polynomial.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/syntax/widening.h"

enum { MOST_TERMS = 32 };

static Poly poly_of(Atoms *atoms, Expr *expr)
{
    const Poly unknown = {.has_overflowed = true};
    if (!type_is_integer(expr->type))
        return unknown;
    expr = expr_unwidened(expr);
    Interval values = interval_of_expr(expr);
    if (values.low == values.high)
        return values.low <= INT64_MAX ? poly_constant((int64_t)values.low) : unknown;
    if (expr->kind == EXPR_BINARY && !type_is_unsigned(expr->type) &&
        (expr->op == OP_ADD || expr->op == OP_SUBTRACT || expr->op == OP_MULTIPLY)) {
        Poly left = poly_of(atoms, expr->left);
        Poly right = poly_of(atoms, expr->right);
        if (left.count + right.count > MOST_TERMS)
            return unknown;
        return expr->op == OP_MULTIPLY ? poly_multiply(left, right)
               : expr->op == OP_ADD    ? poly_add(left, right)
                                       : poly_subtract(left, right);
    }
    if (!expr_is_pure(expr) || effects_of_expr(expr).reads_memory)
        return unknown;
    return poly_atom(atom_invariant(atoms, expr));
}

bool differ_by_constant(const Expr *a, const Expr *b, int64_t *difference)
{
    Atoms atoms = {0};
    Poly left = poly_of(&atoms, (Expr *)a);
    return poly_is_constant(poly_subtract(left, poly_of(&atoms, (Expr *)b)), difference);
}
