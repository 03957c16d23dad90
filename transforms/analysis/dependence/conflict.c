/* Compares two references, the second in the twins of the atoms that can differ. From cheap to costly:
 * a glance at the subscripts; the solver on them as they stand; the solver on their recovered levels, given
 * that the finer ones stay within a row; an attempt to prove the conflict; a run-time test of the distance.
 */
#include "transforms/analysis/dependence/conflict.h"

#include <stdlib.h>

#include "ast/edit/build.h"
#include "ast/query.h"
#include "transforms/analysis/algebra/domain.h"
#include "transforms/analysis/algebra/range.h"
#include "transforms/analysis/algebra/solver.h"
#include "transforms/analysis/memory/types.h"

/* A conflict counts as certain if it occurs whenever every loop has this many iterations on either side. */
enum { LONG_RUN = 8 };

typedef struct {
    Inquiry *inquiry;
    const Reference *first, *second;
    int compared_steps; /* the leading steps whose subscripts must be equal */
    bool is_complete;   /* equal subscripts in those mean the same memory */
    bool crosses_rows;
    System system;
    PolyList constraints; /* to check at run time */
} Pair;

static Poly difference(const Pair *pair, Poly first, Poly second)
{
    return poly_subtract(first, poly_twin(second, pair->inquiry->differing));
}

static const AddressStep *step_at(const Reference *reference, int position)
{
    return &reference->address.steps.items[position];
}

static bool are_disjoint_members(const Member *a, const Member *b)
{
    if (a->is_bit_field || b->is_bit_field || !type_is_complete(a->type) || !type_is_complete(b->type))
        return a->offset != b->offset && !a->is_bit_field && !b->is_bit_field;
    return a->offset + type_size(a->type) <= b->offset || b->offset + type_size(b->type) <= a->offset;
}

static int count_loads(const Address *address)
{
    int count = 0;
    list_each (step, address->steps)
        count += step.kind == STEP_LOAD;
    return count;
}

bool address_has_plain_rows(const Address *address)
{
    for (int i = address_last_row(address) - 1; i >= 0; i--)
        if (address->steps.items[i].kind == STEP_MEMBER)
            return false;
    return true;
}

/* Whether it is a multiple of the loop's index, plus what is the same in both iterations. */
static bool follows_index(const Inquiry *inquiry, Poly subscript)
{
    bool has_index = false;
    for (int i = 0; i < subscript.count; i++) {
        const Monomial *term = &subscript.terms[i];
        if (term->degree == 1 && term->factors[0] == inquiry->loop->index)
            has_index = true;
        else if (poly_varies((Poly){term, 1, false}) & inquiry->differing)
            return false;
    }
    return has_index;
}

static bool differ_at_a_glance(const Inquiry *inquiry, Poly a, Poly b)
{
    int64_t first;
    int64_t second;
    if (poly_is_constant(a, &first) && poly_is_constant(b, &second))
        return first != second;
    return poly_equal(a, b) && follows_index(inquiry, a);
}

/* Finds the steps that can be compared. Returns true if one of them already tells the references apart. */
static bool match_steps(Pair *pair)
{
    const Address *a = &pair->first->address;
    const Address *b = &pair->second->address;
    int count = a->steps.count < b->steps.count ? a->steps.count : b->steps.count;
    int row = address_last_row(a);
    if (a->is_cast || b->is_cast)
        count = row < count ? row : count;
    bool is_apart = false;
    for (; pair->compared_steps < count; pair->compared_steps++) {
        int position = pair->compared_steps;
        const AddressStep *x = &a->steps.items[position];
        const AddressStep *y = &b->steps.items[position];
        if (x->kind != y->kind || !poly_equal(x->stride, y->stride) ||
            (poly_varies(x->stride) & pair->inquiry->differing))
            return is_apart;
        if (x->member != y->member)
            return is_apart || (position >= row && are_disjoint_members(x->member, y->member));
        if (position < row)
            pair->crosses_rows |= !poly_equal(x->subscript, y->subscript) ||
                                  (poly_varies(x->subscript) & pair->inquiry->differing);
        is_apart |= differ_at_a_glance(pair->inquiry, x->subscript, y->subscript);
    }
    pair->is_complete = !a->is_cast && !b->is_cast;
    return is_apart;
}

/* Returns whether the solver can make use of it. */
static bool add_equation(System *system, Poly equation)
{
    if (poly_is_zero(equation) || !poly_is_linear(equation))
        return false;
    list_add(&system->equations, equation);
    return true;
}

static bool is_impossible(Pair *pair)
{
    return pair->inquiry->solver_calls_left-- > 0 && system_is_impossible(&pair->system);
}

/* The points at which the second reference's iteration is later (1) or earlier (-1) by index. */
static Domain ordered_in(const Pair *pair, const Loop *loop, int sign)
{
    Poly index = poly_atom(loop->index);
    return domain_where(domain_everything(),
                        poly_plus(poly_scaled(difference(pair, index, index), -sign), -1));
}

/* The points at which the two loops' counts of iterations add up to more (1) or less (-1) for the second. */
static Domain ordered_by_sum(const Pair *pair, const Loop *outer, const Loop *inner, int sign)
{
    /* Each index is multiplied by the other's step, in place of a division by its own. */
    Poly sum = poly_add(poly_multiply(poly_atom(outer->index), inner->step),
                        poly_multiply(poly_atom(inner->index), outer->step));
    bool are_alike = shape_counts_up(&outer->nest_loop.shape) == shape_counts_up(&inner->nest_loop.shape);
    return domain_where(domain_everything(),
                        poly_plus(poly_scaled(difference(pair, sum, sum), are_alike ? -sign : sign), -1));
}

/* The pairs of iterations that the inquiry is about, where the second has the greater (1) or lesser (-1)
 * index. */
static Domain compared_iterations(const Pair *pair, int sign)
{
    const Loop *loop = pair->inquiry->loop, *opposed = pair->inquiry->opposed;
    Domain ordered = ordered_in(pair, loop, sign);
    if (!opposed)
        return ordered;
    int earlier = shape_counts_up(&loop->nest_loop.shape) ? -sign : sign;
    return domain_intersect(
        ordered,
        pair->inquiry->is_slanted
            ? ordered_by_sum(pair, loop, opposed, earlier)
            : ordered_in(pair, opposed, shape_counts_up(&opposed->nest_loop.shape) ? earlier : -earlier));
}

/* (i / n) * n + i % n is i. */
static Poly without_remainders(Poly poly)
{
    for (int i = 0; i < poly.count; i++) {
        const Atom *atom = poly.terms[i].degree == 1 ? poly.terms[i].factors[0] : NULL;
        Poly simpler = atom && atom->identity ? poly_substitute(poly, atom, *atom->identity) : poly;
        if (atom && atom->identity && poly_is_linear(simpler))
            return simpler;
    }
    return poly;
}

/* Where the steps cannot all be compared, their sums still can. */
static bool add_byte_overlap(Pair *pair)
{
    int row = address_last_row(&pair->first->address);
    Atoms *atoms = &pair->inquiry->summary->atoms;
    Poly gap = difference(pair, address_offset(&pair->first->address, row),
                          address_offset(&pair->second->address, row));
    if (!poly_is_linear(gap) || pair->first->access.expr->kind == EXPR_MEMBER ||
        pair->second->access.expr->kind == EXPR_MEMBER)
        return false;
    PolyList overlap = {0};
    list_add(&overlap, poly_plus(poly_add(gap, invariant_size(atoms, pair->first->access.type)), -1));
    list_add(&overlap, poly_plus(poly_subtract(invariant_size(atoms, pair->second->access.type), gap), -1));
    Domain domain = {0};
    list_add(&domain.pieces, overlap);
    list_add(&pair->system.domains, domain);
    return true;
}

static bool differ_as_written(Pair *pair)
{
    bool is_worth_asking = !pair->is_complete && add_byte_overlap(pair);
    for (int i = 0; i < pair->compared_steps; i++) {
        Poly first = without_remainders(step_at(pair->first, i)->subscript);
        Poly second = without_remainders(step_at(pair->second, i)->subscript);
        if (differ_at_a_glance(pair->inquiry, first, second))
            return true;
        is_worth_asking |= add_equation(&pair->system, difference(pair, first, second));
    }
    /* Even one address may be safe, if a guard leaves it to a single iteration. */
    is_worth_asking |= pair->first->access.is_conditional || pair->inquiry->loop->slack.count == 0;
    return is_worth_asking && is_impossible(pair);
}

static bool joint_range(const Pair *pair, Poly poly, PolyList *assumptions, RangeList *ranges)
{
    Domain both = domain_intersect(pair->system.domains.items[0], pair->system.domains.items[1]);
    return range_of(&pair->inquiry->summary->atoms, poly, both, assumptions, ranges);
}

/* That the loops run twice, where these say that they run. A test that needs less is no use. */
static PolyList with_room(PolyList when)
{
    PolyList longer = {0};
    list_each (constraint, when)
        list_add(&longer, poly_plus(constraint, -1));
    return longer;
}

/* Makes sure, at run time if need be, that `gap` is less than `stride` either way. */
static bool require_within_row(Pair *pair, Poly gap, Poly stride)
{
    PolyList constraints = constraints_copy(pair->constraints);
    RangeList ranges = {0};
    if (!joint_range(pair, gap, &constraints, &ranges))
        return false;
    list_each (range, ranges) {
        Poly claims[] = {poly_plus(poly_subtract(stride, range.high), -1),
                         poly_plus(poly_add(stride, range.low), -1)};
        for (int i = 0; i < COUNT_OF(claims); i++)
            if (!facts_prove(range.when, claims[i]) &&
                (claims[i].has_overflowed || facts_refute(with_room(range.when), claims[i]) ||
                 !constraints_add(&constraints, claims[i])))
                return false;
    }
    pair->constraints = constraints;
    return true;
}

/* Rows may come in blocks of a constant number, as in a[(i * 10 + j) * n + k]. Different iterations then have
 * different blocks, provided that the rest stays within one. */
static bool differ_by_blocks(Pair *pair, Poly rows)
{
    Atom *index = pair->inquiry->loop->index;
    Poly rest;
    int64_t block;
    if (!poly_is_constant(poly_coefficient(rows, index, &rest), &block) || llabs(block) < 2)
        return false;
    Poly blocks = poly_scaled(difference(pair, poly_atom(index), poly_atom(index)), block);
    return require_within_row(pair, poly_subtract(rows, blocks), poly_constant(llabs(block)));
}

static bool differ_by_levels(Pair *pair, const AddressStep *first, const AddressStep *second,
                             bool tries_blocks)
{
    Poly gap = difference(pair, first->subscript, second->subscript);
    for (int i = 0; i < first->levels.count - 1; i++) {
        const Level *a = &first->levels.items[i];
        const Level *b = &second->levels.items[i];
        Poly rows = difference(pair, a->subscript, b->subscript);
        if (poly_is_zero(rows))
            continue;
        gap = poly_subtract(gap, poly_multiply(rows, a->stride));
        if (!require_within_row(pair, gap, a->stride))
            return false;
        if (differ_at_a_glance(pair->inquiry, a->subscript, b->subscript))
            return true;
        bool is_worth_asking = add_equation(&pair->system, rows);
        is_worth_asking |= add_equation(&pair->system, gap);
        if ((is_worth_asking && is_impossible(pair)) || (tries_blocks && differ_by_blocks(pair, rows)))
            return true;
    }
    return false;
}

static bool differ_within_rows(Pair *pair, bool tries_blocks)
{
    for (int i = 0; i < pair->compared_steps; i++)
        if (differ_by_levels(pair, step_at(pair->first, i), step_at(pair->second, i), tries_blocks)) {
            pair->inquiry->constraints = pair->constraints;
            return true;
        }
    return false;
}

static bool is_plain(const Reference *reference)
{
    return domain_is_exact(reference->domain) && domain_is_linear(reference->domain) &&
           !reference->is_optional && !reference->access.is_atomic && !reference->reduced_in;
}

/* Storing one value in one place, as flag[0] = 1 does, gives the same result in any order. */
static bool is_benign(const Pair *pair, const Reference *reference)
{
    LoopSet varies = reference->stored_varies | poly_varies(address_offset(&reference->address, 0));
    return reference->access.is_write && !(varies & loop_bit(&pair->inquiry->loop->nest_loop));
}

static void add_long_run(System *system, const Reference *reference, LoopSet twinned)
{
    PolyList long_runs = {0};
    for (const NestLoop *loop = reference->access.loop; loop; loop = loop->parent)
        list_each (slack, ((const Loop *)loop)->slack)
            list_add(&long_runs, poly_twin(poly_plus(slack, -LONG_RUN), twinned));
    Domain domain = {0};
    list_add(&domain.pieces, long_runs);
    list_add(&system->domains, domain);
}

/* Both references run, far from the ends of their loops. */
static System long_runs(const Pair *pair)
{
    System system = {0};
    list_add(&system.domains, pair->system.domains.items[0]);
    list_add(&system.domains, pair->system.domains.items[1]);
    add_long_run(&system, pair->first, 0);
    add_long_run(&system, pair->second, pair->inquiry->differing);
    return system;
}

/* Equal levels give equal addresses, whether or not they stay within their rows. */
static Conflict certain_conflict(Pair *pair)
{
    if (!pair->is_complete || !is_plain(pair->first) || !is_plain(pair->second) ||
        is_benign(pair, pair->first) || pair->inquiry->solver_calls_left <= 0)
        return CONFLICT_POSSIBLE;
    System premise = long_runs(pair);
    System conflict = {0};
    list_add(&conflict.domains, pair->system.domains.items[0]);
    list_add(&conflict.domains, pair->system.domains.items[1]);
    for (int i = 0; i < pair->compared_steps; i++)
        list_each (level, step_at(pair->first, i)->levels) {
            Poly other = step_at(pair->second, i)->levels.items[level_index].subscript;
            Poly equation = difference(pair, level.subscript, other);
            if (!poly_is_determined(equation) || !poly_is_linear(equation))
                return CONFLICT_POSSIBLE;
            add_equation(&conflict, equation);
        }
    int later = poly_constant_term(pair->inquiry->loop->step) > 0 ? 1 : -1;
    pair->inquiry->solver_calls_left -= 2;
    list_add(&conflict.domains, compared_iterations(pair, later));
    if (system_follows(&premise, &conflict))
        return CONFLICT_FORWARDS;
    list_last(conflict.domains) = compared_iterations(pair, -later);
    return system_follows(&premise, &conflict) ? CONFLICT_BACKWARDS : CONFLICT_POSSIBLE;
}

static bool may_hold_in_long_runs(const Pair *pair, Poly constraint)
{
    System system = long_runs(pair);
    list_add(&system.domains, domain_where(domain_everything(), constraint));
    return !constraint.has_overflowed && pair->inquiry->solver_calls_left-- > 0 &&
           !system_is_impossible(&system);
}

bool constraints_keep_loops_short(const Inquiry *inquiry)
{
    PolyList constraints = constraints_copy(inquiry->constraints);
    const Loop *loops[] = {inquiry->loop, inquiry->opposed};
    for (int i = 0; i < COUNT_OF(loops); i++)
        list_each (slack, loops[i]->slack)
            list_add(&constraints, poly_plus(slack, 1 - LONG_RUN));
    Domain domain = {0};
    list_add(&domain.pieces, constraints);
    System system = {0};
    list_add(&system.domains, domain);
    return system_is_impossible(&system);
}

/* A test that the gap is never 0, such as k >= n for a[i + k] = a[i]; NULL if there is none, or it could
 * hardly hold. */
static Expr *never_zero_test(const Pair *pair, Poly gap)
{
    if (poly_is_invariant(gap))
        return gap.count > 0 ? expr_binary(OP_NOT_EQUAL, poly_expr(gap), expr_int(0)) : NULL;
    PolyList assumptions = {0};
    RangeList ranges = {0};
    if (!joint_range(pair, gap, &assumptions, &ranges))
        return NULL;
    Expr *test = constraints_test(assumptions);
    list_each (range, ranges) {
        Poly sides[] = {poly_plus(range.low, -1), poly_subtract(poly_constant(-1), range.high)};
        Expr *either = NULL;
        for (int i = 0; i < COUNT_OF(sides); i++)
            if (!facts_refute(range.when, sides[i]) && may_hold_in_long_runs(pair, sides[i]))
                either = expr_folded(OP_OR, either, poly_test(sides[i]));
        if (!either)
            return NULL;
        test = expr_folded(OP_AND, test, either);
    }
    return test;
}

/* As a[i * n + j] and a[(i - 1) * n + j] are. Their ranges are apart only if the loop hardly runs. */
static bool are_neighbours(const Pair *pair, const AddressStep *first, const AddressStep *second)
{
    const Loop *opposed = pair->inquiry->opposed;
    bool moves_along_loop = false;
    if (first->levels.count < 2 || first->levels.count != second->levels.count)
        return false;
    list_each (level, first->levels) {
        int64_t gap = 0;
        if (!poly_is_constant(poly_subtract(level.subscript, second->levels.items[level_index].subscript),
                              &gap) ||
            llabs(gap) > LONG_RUN)
            return false;
        moves_along_loop |= gap && (follows_index(pair->inquiry, level.subscript) ||
                                    (opposed && poly_mentions(level.subscript, opposed->index)));
    }
    return moves_along_loop;
}

static bool differ_at_run_time(Pair *pair)
{
    Expr *either = NULL;
    for (int i = 0; i < pair->compared_steps; i++) {
        if (are_neighbours(pair, step_at(pair->first, i), step_at(pair->second, i)))
            continue;
        Poly gap = difference(pair, step_at(pair->first, i)->subscript, step_at(pair->second, i)->subscript);
        either = expr_folded(OP_OR, either, never_zero_test(pair, gap));
    }
    if (!either)
        return false;
    list_each (test, pair->inquiry->tests)
        if (expr_equal(test, either))
            return true;
    list_add(&pair->inquiry->tests, either);
    return true;
}

static Conflict solve_pair(Pair *pair)
{
    Inquiry *inquiry = pair->inquiry;
    list_add(&pair->system.domains, pair->first->domain);
    list_add(&pair->system.domains, domain_twin(pair->second->domain, inquiry->differing));
    list_add(&pair->system.domains,
             domain_unite(compared_iterations(pair, 1), compared_iterations(pair, -1)));
    if (differ_as_written(pair))
        return CONFLICT_NONE;
    pair->constraints = inquiry->constraints;
    if (differ_within_rows(pair, false))
        return CONFLICT_NONE;
    Conflict conflict = certain_conflict(pair);
    /* A constant block tells that the loop within it is not the long one that the proof took it for. */
    bool is_apart = conflict == CONFLICT_POSSIBLE ? differ_at_run_time(pair) : differ_within_rows(pair, true);
    return is_apart ? CONFLICT_NONE : conflict;
}

Conflict conflict_between(Inquiry *inquiry, const Reference *write, const Reference *other)
{
    const Address *address = &write->address;
    if (address->base->varies & inquiry->differing)
        return CONFLICT_POSSIBLE;
    /* Elements are not the row pointers that lead to them. */
    if (count_loads(address) != count_loads(&other->address))
        return types_may_alias(write->access.type, other->access.type) &&
                       (count_loads(address) < count_loads(&other->address) ||
                        other->access.type->kind != TYPE_POINTER || write->access.type->kind == TYPE_POINTER)
                   ? CONFLICT_POSSIBLE
                   : CONFLICT_NONE;
    Pair pair = {.inquiry = inquiry, .first = write, .second = other};
    bool is_apart = match_steps(&pair);
    if (pair.compared_steps < address_last_row(address) ||
        (pair.crosses_rows && !address_has_plain_rows(address)))
        return CONFLICT_POSSIBLE;
    inquiry->assumes_distinct_rows |= pair.crosses_rows;
    return is_apart ? CONFLICT_NONE : solve_pair(&pair);
}
