/* Gathers assumptions, leaving out those that others imply. */
#include "transforms/analysis/trace/assumptions.h"

#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/query.h"
#include "transforms/analysis/algebra/domain.h"
#include "transforms/analysis/values/conditions.h"

/* More than this is no test to make at each launch. */
enum { MOST_ASSUMPTIONS = 64 };

static bool may_overflow(Poly poly)
{
    for (int i = 0; i < poly.count; i++)
        for (int f = 0; f < poly.terms[i].degree; f++)
            if (poly.terms[i].factors[f]->may_overflow)
                return true;
    return false;
}

/* Whether `weaker` holds wherever `stronger` does and it matters. */
static bool implies(const Assumption *stronger, const Assumption *weaker)
{
    if (stronger->is_upper != weaker->is_upper ||
        (stronger->when && !expr_equal(stronger->when, weaker->when)))
        return false;
    if (expr_equal(stronger->value, weaker->value))
        return stronger->is_upper ? stronger->limit <= weaker->limit : stronger->limit >= weaker->limit;
    Poly lead = poly_scaled(poly_subtract(stronger->end, weaker->end), stronger->is_upper ? 1 : -1);
    return stronger->atoms == weaker->atoms && stronger->wanted == weaker->wanted &&
           facts_prove(weaker->facts, lead);
}

static bool is_implied(const Assumptions *assumptions, const Assumption *assumption)
{
    list_each (known, assumptions->made)
        if (implies(&known, assumption))
            return true;
    return false;
}

static void add(Assumptions *assumptions, Assumption assumption)
{
    if (is_implied(assumptions, &assumption))
        return;
    int kept = 0;
    list_each (known, assumptions->made)
        if (!implies(&assumption, &known))
            assumptions->made.items[kept++] = known;
    assumptions->made.count = kept;
    list_add(&assumptions->made, assumption);
}

static bool could_hardly_hold(const Range *range, Poly end, bool is_upper, Wide wanted)
{
    Interval values = poly_interval(end);
    if (is_upper)
        return values.low > wanted;
    /* The lowest points of an inexact range are often just those that a guard keeps out. */
    return values.high < wanted ||
           (!range->is_exact && wanted == 0 && end.count > 0 && end.terms[0].coefficient < 0);
}

static bool assume_end(Assumptions *assumptions, const Atoms *atoms, const Range *range, bool is_upper,
                       Wide wanted, bool minds_when)
{
    Interval values = range_interval(range);
    if (is_upper ? values.high <= wanted : values.low >= wanted)
        return true;
    Poly end = is_upper ? range->high : range->low;
    if (may_overflow(end) || could_hardly_hold(range, end, is_upper, wanted))
        return false;
    Poly varying = poly_plus(end, -poly_constant_term(end));
    Type *type = poly_safe_type(varying);
    Wide limit = wanted - poly_constant_term(end);
    if (type->kind == TYPE_DOUBLE && (limit > MOST_EXACT_DOUBLE || limit < -MOST_EXACT_DOUBLE))
        limit /= 2;
    limit = limit > INT64_MAX ? INT64_MAX : limit < -INT64_MAX ? -INT64_MAX : limit;
    Expr *value = poly_expr_in(varying, type);
    Expr *when = minds_when ? constraints_test(range->when) : NULL;
    if (assumptions->can_test && (!assumptions->can_test(value, assumptions->context) ||
                                  (when && !assumptions->can_test(when, assumptions->context))))
        return false;
    add(assumptions,
        (Assumption){when, value, (int64_t)limit, is_upper, atoms, range->when, end, (int64_t)wanted});
    return true;
}

bool assume_within(Assumptions *assumptions, const Atoms *atoms, RangeList ranges, Interval known,
                   Interval wanted, bool minds_when)
{
    Assumptions trial = {.can_test = assumptions->can_test, .context = assumptions->context};
    list_each (range, ranges)
        if ((known.low < wanted.low && !assume_end(&trial, atoms, &range, false, wanted.low, true)) ||
            (known.high > wanted.high &&
             !assume_end(&trial, atoms, &range, true, wanted.high, minds_when || ranges.count > 1)))
            return false;
    list_each (assumption, trial.made)
        if (assumptions->made.count >= MOST_ASSUMPTIONS && !is_implied(assumptions, &assumption))
            return false;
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
