/* The way back from polynomials to expressions. */
#include <stdlib.h>

#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "transforms/analysis/algebra/polynomial.h"

/* A double is only for products of so many factors that they are far from any limit when they are rounded. */
Type *poly_safe_type(Poly poly)
{
    Interval magnitude = interval_point(0);
    for (int i = 0; i < poly.count; i++)
        magnitude = interval_add(
            magnitude, interval_unite(interval_point(0), poly_interval((Poly){&poly.terms[i], 1, false})));
    if (interval_within(magnitude, interval_of_type(type_basic(TYPE_LONG))))
        return type_basic(TYPE_LONG);
    return type_basic(magnitude.low > -INTERVAL_LIMIT && magnitude.high < INTERVAL_LIMIT ? TYPE_INT128
                                                                                         : TYPE_DOUBLE);
}

/* Without its sign. Only the first factor needs a visible cast: it widens the others. */
static Expr *magnitude_expr(const Monomial *term, Type *wide, bool is_widened_by_context)
{
    int64_t magnitude = llabs(term->coefficient);
    if (term->degree == 0 && wide->kind != TYPE_LONG && !is_widened_by_context)
        return expr_cast(expr_int(magnitude), wide);
    if (term->degree == 0)
        return is_widened_by_context ? expr_int(magnitude) : expr_integer(magnitude, wide);
    Expr *product = NULL;
    for (int f = term->degree - 1; f >= 0; f--) {
        Expr *factor = expr_copy(term->factors[f]->expr);
        if (type_size(factor->type) == 8 && (type_is_floating(wide) || type_size(wide) > 8))
            factor = expr_cast(factor, type_basic(TYPE_LONG));
        bool is_widened = product || (is_widened_by_context && term->degree == 1 && magnitude == 1);
        if (!is_widened || type_size(factor->type) >= type_size(wide))
            factor = expr_cast(factor, wide);
        product = product ? expr_binary(OP_MULTIPLY, product, factor) : factor;
    }
    return magnitude == 1 ? product : expr_binary(OP_MULTIPLY, expr_int(magnitude), product);
}

Expr *poly_expr(Poly poly)
{
    int64_t value;
    if (poly_is_constant(poly, &value))
        return expr_integer(value, type_basic(TYPE_LONG));
    return poly_expr_in(poly, type_basic(TYPE_LONG));
}

Expr *poly_expr_in(Poly poly, Type *type)
{
    int64_t value;
    if (poly_is_constant(poly, &value))
        return expr_cast(expr_int(value), type);
    Expr *sum = NULL;
    for (int sign = 1; sign >= -1; sign -= 2)
        for (int i = 0; i < poly.count; i++) {
            if ((poly.terms[i].coefficient > 0) != (sign > 0))
                continue;
            Expr *term = magnitude_expr(&poly.terms[i], type, sum != NULL);
            if (sum)
                sum = expr_binary(sign > 0 ? OP_ADD : OP_SUBTRACT, sum, term);
            else
                sum = sign > 0 ? term : expr_unary(OP_NEGATE, term);
        }
    return sum;
}

static Expr *lone_atom(Poly poly)
{
    bool is_lone = poly.count == 1 && poly.terms[0].degree == 1 && poly.terms[0].coefficient == 1;
    return is_lone ? expr_copy(poly.terms[0].factors[0]->expr) : NULL;
}

Expr *poly_expr_as(Poly poly, Type *type)
{
    int64_t value;
    if (poly_is_constant(poly, &value))
        return expr_cast(expr_int(value), type);
    Expr *atom = lone_atom(poly);
    if (atom)
        return expr_cast(atom, type);
    if (type_is_unsigned(type) && (type_size(type) == 4 || type_size(type) == 8))
        return expr_cast(poly_expr_in(poly, type), type);
    /* Only what may be meant to wrap is computed so that it can. */
    bool may_wrap = false;
    for (int i = 0; i < poly.count; i++)
        for (int f = 0; f < poly.terms[i].degree; f++)
            may_wrap |= type_is_unsigned(poly.terms[i].factors[f]->expr->type);
    return expr_cast(poly_expr_in(poly, type_basic(may_wrap ? TYPE_UNSIGNED_LONG : TYPE_LONG)), type);
}

/* A long may well be at its limit, to mean "no limit". Products of ints only get there with no array to
 * match. */
static bool has_wide_atom(Poly poly)
{
    const Interval narrow = {-(INT64_C(1) << 40), INT64_C(1) << 40};
    for (int i = 0; i < poly.count; i++)
        for (int f = 0; f < poly.terms[i].degree; f++) {
            const Atom *atom = poly.terms[i].factors[f];
            if (!interval_within(atom->values, narrow))
                return true;
        }
    return false;
}

bool poly_may_overflow(Poly poly)
{
    return has_wide_atom(poly) && poly_safe_type(poly)->kind != TYPE_LONG;
}

Expr *poly_expr_unwrapped(Poly poly)
{
    return poly_may_overflow(poly) ? poly_expr_in(poly, type_basic(TYPE_INT128)) : poly_expr(poly);
}

static Expr *side_expr(Poly side)
{
    int64_t value;
    if (poly_is_constant(side, &value))
        return expr_int(value);
    Expr *atom = lone_atom(side);
    if (!atom && has_wide_atom(side))
        return poly_expr_in(side, poly_safe_type(side));
    return atom && !type_is_unsigned(atom->type) ? atom : poly_expr(side);
}

Expr *poly_test(Poly poly)
{
    bool is_strict = poly_constant_term(poly) < 0;
    poly = poly_plus(poly, is_strict);
    Poly greater = {0};
    for (int i = 0; i < poly.count; i++)
        if (poly.terms[i].coefficient > 0)
            greater = poly_add(greater, poly_term(&poly.terms[i]));
    return expr_folded(is_strict ? OP_GREATER : OP_GREATER_EQUAL, side_expr(greater),
                       side_expr(poly_subtract(greater, poly)));
}
