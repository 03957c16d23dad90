/* Arithmetic on intervals that saturates, so that it cannot overflow itself. */
#include "transforms/analysis/algebra/interval.h"

#include "ast/constant.h"
#include "transforms/analysis/syntax/widening.h"

static Wide least(Wide a, Wide b)
{
    return a < b ? a : b;
}

static Wide most(Wide a, Wide b)
{
    return a > b ? a : b;
}

static bool is_bounded(Interval interval)
{
    return interval.low > -INTERVAL_LIMIT && interval.high < INTERVAL_LIMIT;
}

static Wide saturated(Wide value)
{
    return most(-INTERVAL_LIMIT, least(value, INTERVAL_LIMIT));
}

Interval interval_everything(void)
{
    return (Interval){-INTERVAL_LIMIT, INTERVAL_LIMIT};
}

Interval interval_point(Wide value)
{
    return (Interval){value, value};
}

Interval interval_of_type(const Type *type)
{
    if (type_size(type) > 8)
        return (Interval){type_is_unsigned(type) ? 0 : -INTERVAL_LIMIT, INTERVAL_LIMIT};
    Wide count = type->kind == TYPE_BOOL ? 2 : (Wide)1 << 8 * type_size(type);
    return type_is_unsigned(type) ? (Interval){0, count - 1} : (Interval){-count / 2, count / 2 - 1};
}

Interval interval_as_held(const Type *type)
{
    return interval_of_type(type_size(type) == 8 ? type_basic(TYPE_LONG) : type);
}

Interval interval_of_expr(const Expr *expr)
{
    int64_t value;
    if (constant_integer(expr, &value) && !type_is_unsigned(expr->type))
        return interval_point(value);
    if (constant_integer(expr, &value) && (value >= 0 || type_size(expr->type) == 8))
        return interval_point((uint64_t)value);
    bool is_truth = (expr->kind == EXPR_BINARY &&
                     (operator_is_comparison(expr->op) || expr->op == OP_AND || expr->op == OP_OR)) ||
                    (expr->kind == EXPR_UNARY && expr->op == OP_NOT);
    if (is_truth)
        return (Interval){0, 1};
    if (expr->kind == EXPR_CAST && type_is_integer(expr->left->type) &&
        type_holds_values_of(expr->type, expr->left->type))
        return interval_of_expr(expr->left);
    return interval_of_type(expr->type);
}

Interval interval_add(Interval a, Interval b)
{
    if (!is_bounded(a) || !is_bounded(b))
        return interval_everything();
    return (Interval){saturated(a.low + b.low), saturated(a.high + b.high)};
}

static Interval product(Wide a, Wide b)
{
    Wide result;
    return __builtin_mul_overflow(a, b, &result) ? interval_everything() : interval_point(saturated(result));
}

Interval interval_multiply(Interval a, Interval b)
{
    if (!is_bounded(a) || !is_bounded(b))
        return interval_everything();
    return interval_unite(interval_unite(product(a.low, b.low), product(a.low, b.high)),
                          interval_unite(product(a.high, b.low), product(a.high, b.high)));
}

Interval interval_intersect(Interval a, Interval b)
{
    return (Interval){most(a.low, b.low), least(a.high, b.high)};
}

Interval interval_unite(Interval a, Interval b)
{
    return (Interval){least(a.low, b.low), most(a.high, b.high)};
}

bool interval_within(Interval inner, Interval outer)
{
    return inner.low >= outer.low && inner.high <= outer.high;
}
