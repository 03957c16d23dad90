/* Finds ranges by Fourier-Motzkin elimination, newest atom first. Unlike isl it lets an invariant multiply an
 * index, and its answers are polynomials, which can be compared and printed. */
#include "transforms/analysis/algebra/range.h"

#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/walk.h"
#include "transforms/analysis/algebra/domain.h"

enum { MAX_CONSTRAINTS = 60, MAX_LIMITS = 8, MAX_SIGN_CASES = 4 };

/* floor(numerator / divisor) */
typedef struct {
    Poly numerator;
    int64_t divisor;
} Limit;
typedef LIST(Limit) LimitList;

/* The polynomial is at most each limit of sides[0], and its negation is at most each of sides[1]. */
typedef struct {
    PolyList constraints;
    LimitList sides[2];
    bool is_exact;
    int sign_cases;
} Problem;

typedef struct {
    Atoms *atoms;
    PolyList *assumptions;
    RangeList *ranges;
} Search;

Expr *floor_quotient_expr(Expr *dividend, Expr *divisor)
{
    Expr *is_negative = expr_binary(OP_LESS, expr_copy(dividend), expr_int(0));
    Expr *rounding = expr_folded(OP_SUBTRACT, expr_copy(divisor), expr_int(1));
    return expr_binary(
        OP_DIVIDE, expr_binary(OP_SUBTRACT, dividend, expr_conditional(is_negative, rounding, expr_int(0))),
        divisor);
}

/* `values` holds all that is computed on the way. */
static Poly made_atom(Atoms *atoms, Expr *expr, Interval values)
{
    Atom *atom = atom_invariant(atoms, expr);
    atom->values = values;
    atom->may_overflow = !interval_within(values, interval_of_type(expr->type)) ||
                         values.low == -INTERVAL_LIMIT || values.high == INTERVAL_LIMIT;
    return poly_atom(atom);
}

static Poly rounded_down(Atoms *atoms, Poly numerator, int64_t divisor)
{
    Poly rest;
    Poly whole = poly_divide(numerator, poly_constant(divisor), &rest);
    int64_t value;
    if (poly_is_constant(rest, &value))
        return poly_plus(whole, floor_divide(value, divisor));
    if (rest.has_overflowed)
        return rest;
    Expr *dividend = poly_expr_unwrapped(rest);
    Expr *quotient = (divisor & (divisor - 1)) == 0
                         ? expr_binary(OP_SHIFT_RIGHT, dividend, expr_int(__builtin_ctzll(divisor)))
                         : floor_quotient_expr(dividend, expr_int(divisor));
    return poly_add(whole,
                    made_atom(atoms, quotient, interval_unite(poly_interval(rest), interval_point(0))));
}

static Poly extreme(Atoms *atoms, PolyList facts, Poly a, Poly b, int sign)
{
    Poly lead = poly_scaled(poly_subtract(a, b), sign);
    if (lead.has_overflowed)
        return lead;
    if (facts_prove(facts, lead))
        return a;
    if (facts_prove(facts, poly_scaled(lead, -1)))
        return b;
    Expr *first = poly_expr_unwrapped(a), *second = poly_expr_unwrapped(b);
    /* A choice has each side twice, so its length would double with each extreme within it. */
    enum { LONGEST_SIDE = 80 };
    bool is_long = (expr_is_larger(first, LONGEST_SIDE) || expr_is_larger(second, LONGEST_SIDE)) &&
                   poly_safe_type(lead)->kind != TYPE_DOUBLE;
    Type *type = type_size(first->type) > type_size(second->type) ? first->type : second->type;
    return made_atom(atoms,
                     is_long ? expr_intrinsic_call(sign > 0 ? INTRINSIC_GREATEST : INTRINSIC_LEAST, type,
                                                   EXPRS(first, second))
                             : expr_conditional(poly_test(lead), first, second),
                     interval_unite(poly_interval(a), poly_interval(b)));
}

Interval range_interval(const Range *range)
{
    Interval values = {poly_interval(range->low).low, poly_interval(range->high).high};
    if (values.low < 0 && facts_prove(range->when, range->low))
        values.low = 0;
    return values;
}

Poly poly_minimum(Atoms *atoms, PolyList facts, Poly a, Poly b)
{
    return extreme(atoms, facts, a, b, -1);
}

Poly poly_maximum(Atoms *atoms, PolyList facts, Poly a, Poly b)
{
    return extreme(atoms, facts, a, b, 1);
}

static Atom *newer_variable(Atom *newest, Poly poly)
{
    for (int i = 0; i < poly.count; i++)
        for (int f = 0; f < poly.terms[i].degree; f++) {
            Atom *atom = poly.terms[i].factors[f];
            if (!atom->expr && (!newest || atom->id > newest->id))
                newest = atom;
        }
    return newest;
}

static Atom *newest_variable(const Problem *problem)
{
    Atom *newest = NULL;
    list_each (constraint, problem->constraints)
        newest = newer_variable(newest, constraint);
    for (int side = 0; side < 2; side++)
        list_each (limit, problem->sides[side])
            newest = newer_variable(newest, limit.numerator);
    return newest;
}

/* 1 or -1 where the facts show that it is never of the other sign; else 0. */
static int sign_of(PolyList facts, Poly poly)
{
    if (facts_prove(facts, poly))
        return 1;
    return facts_prove(facts, poly_scaled(poly, -1)) ? -1 : 0;
}

/* An invariant that multiplies the variable and whose sign is open, turned to its likely side; else 0. */
static Poly open_factor(const Problem *problem, const Atom *variable)
{
    for (int side = 0; side < 2; side++)
        list_each (limit, problem->sides[side]) {
            Poly rest;
            Poly factor = poly_coefficient(limit.numerator, variable, &rest);
            if (poly_is_invariant(factor) && sign_of(problem->constraints, factor) == 0)
                return poly_scaled(factor, factor.terms[0].coefficient > 0 ? 1 : -1);
        }
    return (Poly){0};
}

/* The constraints that bound the variable: sign * variable is at most each. */
static LimitList bounds_on(PolyList constraints, const Atom *variable, int sign)
{
    LimitList bounds = {0};
    list_each (constraint, constraints) {
        Poly rest;
        int64_t factor;
        if (poly_is_constant(poly_coefficient(constraint, variable, &rest), &factor) && factor * sign < 0)
            list_add(&bounds, (Limit){rest, -factor * sign});
    }
    if (sign < 0 && variable->is_nonnegative)
        list_add(&bounds, (Limit){{0}, 1});
    return bounds;
}

/* Returns false if no point is left. */
static bool project(const Problem *problem, const Atom *variable, Problem *next)
{
    list_each (constraint, problem->constraints) {
        Poly rest;
        int64_t factor;
        if (!poly_mentions(constraint, variable))
            list_add(&next->constraints, constraint);
        else if (!poly_is_constant(poly_coefficient(constraint, variable, &rest), &factor))
            next->is_exact = false;
    }
    LimitList uppers = bounds_on(problem->constraints, variable, 1);
    LimitList lowers = bounds_on(problem->constraints, variable, -1);
    list_each (upper, uppers)
        list_each (lower, lowers) {
            Poly room = poly_add(poly_scaled(upper.numerator, lower.divisor),
                                 poly_scaled(lower.numerator, upper.divisor));
            /* With this much room there is a whole number in between (Pugh's dark shadow). */
            Poly needed = poly_scaled(poly_constant(upper.divisor - 1), lower.divisor - 1);
            if (!poly_is_zero(needed) && !facts_prove(next->constraints, poly_subtract(room, needed)))
                next->is_exact = false;
            if (room.has_overflowed || next->constraints.count >= MAX_CONSTRAINTS)
                next->is_exact = false;
            else if (!constraints_add(&next->constraints, room))
                return false;
        }
    return true;
}

static bool is_at_most(PolyList facts, Limit a, Limit b)
{
    return facts_prove(
        facts, poly_subtract(poly_scaled(b.numerator, a.divisor), poly_scaled(a.numerator, b.divisor)));
}

static void add_limit(Problem *next, int side, Limit limit)
{
    LimitList *limits = &next->sides[side];
    list_each (other, *limits)
        if (is_at_most(next->constraints, other, limit))
            return;
    int kept = 0;
    list_each (other, *limits)
        if (!is_at_most(next->constraints, limit, other))
            limits->items[kept++] = other;
    limits->count = kept;
    if (limit.numerator.has_overflowed || limit.divisor > INT32_MAX || kept == MAX_LIMITS)
        next->is_exact = false;
    else
        list_add(limits, limit);
}

/* The limit (factor * variable + rest) / divisor, where the factor is not negative and the variable is at
 * most `bound`. */
static Limit at_bound(const Search *search, Problem *next, Poly factor, Poly rest, int64_t divisor,
                      Limit bound)
{
    if (bound.divisor > 1 && !poly_equal(factor, poly_constant(1))) {
        if (poly_is_invariant(bound.numerator))
            bound = (Limit){rounded_down(search->atoms, bound.numerator, bound.divisor), 1};
        else
            next->is_exact = false;
    }
    return (Limit){poly_add(poly_multiply(factor, bound.numerator), poly_scaled(rest, bound.divisor)),
                   bound.divisor > INT32_MAX ? bound.divisor : divisor * bound.divisor};
}

static void push_limits(const Search *search, const Problem *problem, const Atom *variable, int side,
                        Problem *next)
{
    int direction = 0;
    list_each (limit, problem->sides[side]) {
        Poly rest;
        Poly factor = poly_coefficient(limit.numerator, variable, &rest);
        if (poly_is_zero(factor)) {
            add_limit(next, side, limit);
            continue;
        }
        int sign = poly_mentions(factor, variable) ? 0 : sign_of(problem->constraints, factor);
        LimitList bounds = sign ? bounds_on(problem->constraints, variable, sign) : (LimitList){0};
        /* Limits that pull in opposite directions meet somewhere in between. */
        next->is_exact &= bounds.count > 0 && sign != -direction;
        direction = sign;
        list_each (bound, bounds)
            add_limit(next, side,
                      at_bound(search, next, poly_scaled(factor, sign), rest, limit.divisor, bound));
    }
}

static bool finish(const Search *search, const Problem *problem)
{
    Poly ends[2] = {0};
    for (int side = 0; side < 2; side++)
        list_each (limit, problem->sides[side]) {
            Poly value =
                poly_scaled(rounded_down(search->atoms, limit.numerator, limit.divisor), side ? -1 : 1);
            ends[side] = limit_index == 0
                             ? value
                             : extreme(search->atoms, problem->constraints, ends[side], value, side ? 1 : -1);
        }
    list_add(search->ranges, (Range){problem->constraints, ends[1], ends[0], problem->is_exact});
    return !ends[0].has_overflowed && !ends[1].has_overflowed;
}

static bool solve(const Search *search, Problem problem);

static bool solve_where(const Search *search, Problem problem, Poly constraint)
{
    problem.constraints = constraints_copy(problem.constraints);
    problem.sign_cases++;
    return !constraints_add(&problem.constraints, constraint) || solve(search, problem);
}

static bool solve(const Search *search, Problem problem)
{
    const Atom *variable = newest_variable(&problem);
    if (!variable)
        return finish(search, &problem);
    Poly factor = open_factor(&problem, variable);
    if (factor.count > 0 && problem.sign_cases < MAX_SIGN_CASES) {
        if (search->assumptions)
            return constraints_add(search->assumptions, factor) && solve_where(search, problem, factor);
        return solve_where(search, problem, factor) &&
               solve_where(search, problem, poly_subtract(poly_constant(-1), factor));
    }
    Problem next = {.is_exact = problem.is_exact && variable->is_determined,
                    .sign_cases = problem.sign_cases};
    if (!project(&problem, variable, &next))
        return true;
    for (int side = 0; side < 2; side++) {
        push_limits(search, &problem, variable, side, &next);
        if (next.sides[side].count == 0)
            return false;
    }
    return solve(search, next);
}

bool range_of(Atoms *atoms, Poly poly, Domain domain, PolyList *assumptions, RangeList *ranges)
{
    Search search = {atoms, assumptions, ranges};
    list_each (piece, domain.pieces) {
        Problem problem = {.constraints = piece, .is_exact = !domain.is_approximate};
        list_add(&problem.sides[0], (Limit){poly, 1});
        list_add(&problem.sides[1], (Limit){poly_scaled(poly, -1), 1});
        if (!solve(&search, problem))
            return false;
    }
    return true;
}
