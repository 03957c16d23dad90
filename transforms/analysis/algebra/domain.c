/* Domains in disjunctive form, and the small prover that keeps them tidy without a call of the solver. */
#include "transforms/analysis/algebra/domain.h"

#include <stdlib.h>

#include "ast/edit/build.h"

enum { MAX_PIECES = 24, PROOF_STEPS = 48, PROOF_DEPTH = 6, MAX_FACTS = 64 };
/* The constraints of a piece, and the terms of a whole definition. Without these limits, each link of a
 * chain of tests or values would carry all those before it. */
enum { MAX_CONSTRAINTS = 96, MAX_DEFINITION = 160, FEW_TERMS = 6 };
/* Of one polynomial: the older ones go without their definitions. Three that are not exact count as many. */
enum { MAX_DEFINED_ATOMS = 9 };

typedef struct {
    PolyList facts;
    int steps_left;
} Proof;

static bool prove(Proof *proof, Poly claim, int depth, uint64_t used);

static int64_t coefficient_of(Poly poly, const Monomial *term)
{
    for (int i = 0; i < poly.count; i++)
        if (monomial_compare(&poly.terms[i], term) == 0)
            return poly.terms[i].coefficient;
    return 0;
}

/* Whether only their constant terms can differ. */
static bool are_parallel(Poly a, Poly b)
{
    /* Most pairs differ here, and pieces are compared constraint by constraint. */
    if (a.count > 0 && b.count > 0 && a.terms[0].degree > 0 && b.terms[0].degree > 0 &&
        (a.terms[0].factors[0] != b.terms[0].factors[0] || a.terms[0].coefficient != b.terms[0].coefficient))
        return false;
    a.count -= poly_constant_term(a) != 0;
    b.count -= poly_constant_term(b) != 0;
    return poly_equal(a, b);
}

/* Takes away a multiple of a fact, chosen to cancel `term` times `cofactor`, the claim's leading term. */
static bool prove_by_cancelling(Proof *proof, Poly claim, const Monomial *term, Poly cofactor, int depth,
                                uint64_t used)
{
    int64_t wanted = claim.terms[0].coefficient;
    list_each (fact, proof->facts) {
        int64_t offered = fact_index < MAX_FACTS ? coefficient_of(fact, term) : 0;
        if (offered == 0 || (offered > 0) != (wanted > 0) || (used >> fact_index & 1))
            continue;
        if (--proof->steps_left < 0)
            return false;
        /* Scaling an integer by m turns "at least 0" into "more than -m". */
        Poly scaled = poly_plus(poly_scaled(claim, llabs(offered)), llabs(offered) - 1);
        Poly rest = poly_subtract(scaled, poly_multiply(fact, poly_scaled(cofactor, llabs(wanted))));
        uint64_t spent = claim.terms[0].degree == 1 ? UINT64_C(1) << fact_index : 0;
        if (prove(proof, rest, depth + 1, used | spent))
            return true;
    }
    return false;
}

static bool prove_product(Proof *proof, Poly claim, int depth, uint64_t used)
{
    Monomial product = claim.terms[0];
    product.coefficient = 1;
    for (int f = 0; f < product.degree; f++) {
        Poly unused;
        Poly cofactor = poly_coefficient(poly_term(&product), product.factors[f], &unused);
        if (prove(proof, cofactor, depth + 1, 0) &&
            prove_by_cancelling(proof, claim, &(Monomial){1, 1, {product.factors[f]}}, cofactor, depth, used))
            return true;
    }
    return false;
}

static bool prove(Proof *proof, Poly claim, int depth, uint64_t used)
{
    int64_t value;
    if (poly_is_constant(claim, &value))
        return value >= 0;
    if (claim.has_overflowed || depth > PROOF_DEPTH)
        return false;
    list_each (fact, proof->facts)
        if (are_parallel(fact, claim) && poly_constant_term(fact) <= value)
            return true;
    const Monomial *lead = &claim.terms[0];
    bool is_nonnegative = lead->coefficient > 0;
    for (int f = 0; f < lead->degree; f++)
        is_nonnegative &= lead->factors[f]->is_nonnegative;
    if (is_nonnegative && prove(proof, (Poly){lead + 1, claim.count - 1, false}, depth, used))
        return true;
    return prove_by_cancelling(proof, claim, lead, poly_constant(1), depth, used) ||
           (lead->degree > 1 && prove_product(proof, claim, depth, used));
}

bool facts_prove(PolyList facts, Poly claim)
{
    Proof proof = {facts, PROOF_STEPS};
    ArenaMark mark = arena_mark();
    bool is_proved = prove(&proof, claim, 0, 0);
    arena_rewind(mark);
    return is_proved;
}

bool facts_refute(PolyList facts, Poly claim)
{
    ArenaMark mark = arena_mark();
    bool is_refuted = facts_prove(facts, poly_subtract(poly_constant(-1), claim));
    arena_rewind(mark);
    return is_refuted;
}

/* 2x - 3 >= 0 is x - 2 >= 0. */
static Poly reduced(Poly constraint)
{
    int64_t content = poly_content(constraint);
    if (content <= 1)
        return constraint;
    int64_t constant = poly_constant_term(constraint);
    Poly unused;
    return poly_plus(poly_divide(poly_plus(constraint, -constant), poly_constant(content), &unused),
                     floor_divide(constant, content));
}

bool constraints_add(PolyList *constraints, Poly constraint)
{
    int64_t value;
    if (poly_is_constant(constraint, &value))
        return value >= 0;
    constraint = reduced(constraint);
    int parallel = -1;
    list_each (other, *constraints)
        if (are_parallel(other, constraint))
            parallel = other_index;
    if (parallel >= 0 && poly_constant_term(constraints->items[parallel]) <= poly_constant_term(constraint))
        return true;
    if (facts_refute(*constraints, constraint))
        return false;
    if (parallel >= 0)
        constraints->items[parallel] = constraint;
    else
        list_add(constraints, constraint);
    return true;
}

static PolyList with_room(PolyList constraints, int room)
{
    PolyList copy = {NEW_ARRAY(Poly, constraints.count + room), 0, constraints.count + room};
    list_each (constraint, constraints)
        copy.items[copy.count++] = constraint;
    return copy;
}

PolyList constraints_copy(PolyList constraints)
{
    return with_room(constraints, 1); /* for the one that is about to be added */
}

Expr *constraints_test(PolyList constraints)
{
    Expr *test = NULL;
    list_each (constraint, constraints)
        test = expr_folded(OP_AND, test, poly_test(constraint));
    return test;
}

Domain domain_everything(void)
{
    Domain domain = {0};
    list_add(&domain.pieces, (PolyList){0});
    return domain;
}

Domain domain_approximate(Domain domain)
{
    domain.is_approximate = true;
    return domain;
}

static bool has_constraint(PolyList piece, Poly constraint)
{
    list_each (other, piece)
        if (are_parallel(other, constraint) && poly_constant_term(other) <= poly_constant_term(constraint))
            return true;
    return false;
}

static bool lies_within(PolyList piece, PolyList other)
{
    list_each (constraint, other)
        if (!has_constraint(piece, constraint))
            return false;
    return true;
}

static void add_piece(Domain *domain, PolyList piece)
{
    list_each (other, domain->pieces)
        if (lies_within(piece, other))
            return;
    int kept = 0;
    list_each (other, domain->pieces)
        if (!lies_within(other, piece))
            domain->pieces.items[kept++] = other;
    domain->pieces.count = kept;
    list_add(&domain->pieces, piece);
}

/* Makes the constraint as weak as the piece's that is parallel to it. Returns false if there is none. */
static bool weaken_for(PolyList piece, Poly *constraint)
{
    list_each (other, piece)
        if (are_parallel(other, *constraint)) {
            *constraint = poly_constant_term(other) > poly_constant_term(*constraint) ? other : *constraint;
            return true;
        }
    return false;
}

Domain domain_hull(Domain domain)
{
    Domain result = {.is_approximate = true};
    PolyList candidates = domain.pieces.count > 0 ? domain.pieces.items[0] : (PolyList){0};
    PolyList shared = {0};
    list_each (constraint, candidates) {
        bool is_shared = true;
        for (int i = 1; is_shared && i < domain.pieces.count; i++)
            is_shared = weaken_for(domain.pieces.items[i], &constraint);
        if (is_shared)
            list_add(&shared, constraint);
    }
    list_add(&result.pieces, shared);
    return result;
}

/* Drops the oldest constraint that the data decides; failing that, one between those of the outermost loops
 * and the latest tests. */
static void loosen(PolyList *piece)
{
    int dropped = 0;
    while (dropped < MAX_FACTS && poly_is_determined(piece->items[dropped]))
        dropped++;
    piece->count--;
    for (int i = dropped; i < piece->count; i++)
        piece->items[i] = piece->items[i + 1];
}

Domain domain_intersect(Domain a, Domain b)
{
    if (a.pieces.count * b.pieces.count > 4 * MAX_PIECES)
        b = domain_hull(b);
    Domain result = {.is_approximate = a.is_approximate || b.is_approximate};
    list_each (left, a.pieces)
        list_each (right, b.pieces) {
            ArenaMark mark = arena_mark();
            PolyList piece = with_room(left, right.count);
            bool is_possible = true;
            list_each (constraint, right)
                is_possible = is_possible && constraints_add(&piece, constraint);
            for (; is_possible && piece.count > MAX_CONSTRAINTS; loosen(&piece))
                result.is_approximate = true;
            if (is_possible)
                add_piece(&result, piece);
            else
                arena_rewind(mark);
        }
    return result.pieces.count > MAX_PIECES ? domain_hull(result) : result;
}

Domain domain_unite(Domain a, Domain b)
{
    Domain result = {.is_approximate = (a.is_approximate && a.pieces.count > 0) ||
                                       (b.is_approximate && b.pieces.count > 0)};
    list_each (piece, a.pieces)
        add_piece(&result, piece);
    list_each (piece, b.pieces)
        add_piece(&result, piece);
    return result.pieces.count > MAX_PIECES ? domain_hull(result) : result;
}

static bool rests_on_other_definitions(Poly constraint, const Atom *atom)
{
    for (int i = 0; i < constraint.count; i++)
        for (int f = 0; f < constraint.terms[i].degree; f++)
            if (constraint.terms[i].factors[f]->definition.pieces.count > 0)
                return !poly_mentions(constraint, atom);
    return false;
}

static int length_of(Domain domain)
{
    int length = 0;
    list_each (piece, domain.pieces)
        list_each (constraint, piece)
            length += constraint.count;
    return length;
}

/* One that has grown too long loses what it says of earlier atoms; sooner, if it is not exact anyway. */
static Domain definition_of(Atom *atom)
{
    int longest = atom->definition.is_approximate ? MAX_DEFINITION / 2 : MAX_DEFINITION;
    if (length_of(atom->definition) <= longest)
        return atom->definition;
    Domain shorter = {.is_approximate = true};
    list_each (piece, atom->definition.pieces) {
        PolyList own = {0};
        list_each (constraint, piece)
            if (constraint.count <= FEW_TERMS && !rests_on_other_definitions(constraint, atom))
                list_add(&own, constraint);
        add_piece(&shorter, own);
    }
    atom->definition = length_of(shorter) > MAX_DEFINITION / 2 ? domain_hull(shorter) : shorter;
    return atom->definition;
}

Domain domain_defining(Domain domain, Poly poly)
{
    int used = 0;
    for (int i = 0; i < poly.count; i++)
        for (int f = 0; f < poly.terms[i].degree; f++) {
            if (poly.terms[i].factors[f]->definition.pieces.count == 0)
                continue;
            Domain definition = definition_of(poly.terms[i].factors[f]);
            used += definition.is_approximate ? MAX_DEFINED_ATOMS / 3 : 1;
            if (used > MAX_DEFINED_ATOMS)
                return domain_approximate(domain);
            domain = domain_intersect(domain, definition);
        }
    return domain;
}

static Domain constrained(Domain domain, Poly constraint)
{
    if (constraint.has_overflowed)
        return domain_approximate(domain);
    PolyList piece = {0};
    list_add(&piece, constraint);
    Domain half = {0};
    list_add(&half.pieces, piece);
    return domain_intersect(domain, half);
}

Domain domain_where(Domain domain, Poly nonnegative)
{
    return constrained(domain_defining(domain, nonnegative), nonnegative);
}

Domain domain_where_zero(Domain domain, Poly zero)
{
    return constrained(domain_where(domain, zero), poly_scaled(zero, -1));
}

Domain domain_twin(Domain domain, LoopSet loops)
{
    Domain result = {.is_approximate = domain.is_approximate};
    list_each (piece, domain.pieces) {
        PolyList twin = {0};
        list_each (constraint, piece)
            list_add(&twin, poly_twin(constraint, loops));
        list_add(&result.pieces, twin);
    }
    return result;
}

bool domain_proves(Domain domain, Poly nonnegative)
{
    domain = domain_defining(domain, nonnegative);
    list_each (piece, domain.pieces)
        if (!facts_prove(piece, nonnegative))
            return false;
    return true;
}

bool poly_is_determined(Poly poly)
{
    for (int i = 0; i < poly.count; i++)
        for (int f = 0; f < poly.terms[i].degree; f++)
            if (!poly.terms[i].factors[f]->expr && !poly.terms[i].factors[f]->is_determined)
                return false;
    return !poly.has_overflowed;
}

bool domain_is_exact(Domain domain)
{
    list_each (piece, domain.pieces)
        list_each (constraint, piece)
            if (!poly_is_determined(constraint))
                return false;
    return !domain.is_approximate;
}

bool domain_is_linear(Domain domain)
{
    list_each (piece, domain.pieces)
        list_each (constraint, piece)
            if (!poly_is_linear(constraint))
                return false;
    return true;
}
