/* Gathers assumptions, keeping the strongest about each value. */
#include "transforms/analysis/assumptions.h"

#include "ast/build.h"
#include "ast/clone.h"
#include "ast/query.h"
#include "transforms/analysis/conditions.h"

static bool may_overflow(Poly poly)
{
    for (int i = 0; i < poly.count; i++)
        for (int f = 0; f < poly.terms[i].degree; f++)
            if (poly.terms[i].factors[f]->may_overflow)
                return true;
    return false;
}

static void add(Assumptions *assumptions, Assumption assumption)
{
    for (int i = 0; i < assumptions->made.count; i++) {
        Assumption *known = &assumptions->made.items[i];
        if (known->is_upper != assumption.is_upper || !expr_equal(known->value, assumption.value) ||
            (known->when != assumption.when && !expr_equal(known->when, assumption.when)))
            continue;
        if (assumption.is_upper ? assumption.limit < known->limit : assumption.limit > known->limit)
            known->limit = assumption.limit;
        return;
    }
    list_add(&assumptions->made, assumption);
}

static bool assume_end(Assumptions *assumptions, const Range *range, bool is_upper, Wide limit, Expr *when)
{
    Poly end = is_upper ? range->high : range->low;
    Interval values = range_interval(range);
    if (is_upper ? values.high <= limit : values.low >= limit)
        return true;
    values = poly_interval(end);
    if (may_overflow(end))
        return false;
    /* The lowest points of an inexact range are often just those that a guard keeps out. */
    if ((is_upper ? values.low > limit : values.high < limit) ||
        (!is_upper && !range->is_exact && limit == 0 && end.count > 0 && end.terms[0].coefficient < 0))
        return false;
    int64_t constant = poly_constant_term(end);
    end = poly_plus(end, -constant);
    limit -= constant;
    Type *type = poly_safe_type(end);
    if (type->kind == TYPE_DOUBLE && (limit > MOST_EXACT_DOUBLE || limit < -MOST_EXACT_DOUBLE))
        limit /= 2;
    limit = limit > INT64_MAX ? INT64_MAX : limit < -INT64_MAX ? -INT64_MAX : limit;
    Expr *value = poly_expr_in(end, type);
    if (assumptions->can_test && (!assumptions->can_test(value, assumptions->context) ||
                                  (when && !assumptions->can_test(when, assumptions->context))))
        return false;
    add(assumptions, (Assumption){when, value, (int64_t)limit, is_upper});
    return true;
}

bool assume_within(Assumptions *assumptions, RangeList ranges, Interval known, Interval wanted,
                   bool minds_when)
{
    Assumptions trial = {.can_test = assumptions->can_test, .context = assumptions->context};
    list_each (range, ranges) {
        Expr *when = constraints_test(range.when);
        if ((known.low < wanted.low && !assume_end(&trial, &range, false, wanted.low, when)) ||
            (known.high > wanted.high &&
             !assume_end(&trial, &range, true, wanted.high, minds_when || ranges.count > 1 ? when : NULL)))
            return false;
    }
    list_each (assumption, trial.made)
        add(assumptions, assumption);
    return true;
}

Expr *assumptions_test(const Assumptions *assumptions)
{
    Expr *all = NULL;
    list_each (assumption, assumptions->made) {
        Expr *test = expr_binary(assumption.is_upper ? OP_LESS_EQUAL : OP_GREATER_EQUAL,
                                 expr_copy(assumption.value), expr_int(assumption.limit));
        if (assumption.when)
            test = expr_binary(OP_OR, expr_unary(OP_NOT, expr_copy(assumption.when)), test);
        all = condition_and(all, test);
    }
    return all;
}
