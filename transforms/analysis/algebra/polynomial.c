/* Arithmetic on polynomials. */
#include "transforms/analysis/algebra/polynomial.h"

#include <stdlib.h>

#include "ast/query.h"

static const Poly overflowed = {.has_overflowed = true};
/* Leaves room to negate and add coefficients without a check. */
static const int64_t largest_coefficient = INT64_C(1) << 60;

Atom *atom_new(Atoms *atoms, LoopSet varies)
{
    Atom *atom = NEW(Atom);
    atom->id = 2 * atoms->count++; /* the odd numbers are for twins */
    atom->varies = varies;
    atom->values = interval_everything();
    return atom;
}

void atom_set_type(Atom *atom, const Type *type)
{
    if (type_is_integer(type)) {
        atom->values = interval_as_held(type);
        atom->is_nonnegative = atom->values.low == 0 && type_size(type) < 8;
    }
}

typedef struct {
    AtomKey key;
    Atom *atom;
} KnownAtom;

static bool keys_equal(const AtomKey *a, const AtomKey *b)
{
    if (a->operation != b->operation || a->subject != b->subject || a->operands.count != b->operands.count)
        return false;
    list_each (operand, a->operands)
        if (!poly_equal(operand, b->operands.items[operand_index]))
            return false;
    return true;
}

Atom *atom_for(Atoms *atoms, AtomKey key, bool *is_new)
{
    *is_new = false;
    uint64_t hash = hash_with((uintptr_t)key.subject, (uint64_t)key.operation);
    list_each (operand, key.operands)
        hash = hash_with(hash, poly_hash(operand));
    for (const Filed *filed = map_filed_under(&atoms->computed, hash); filed; filed = filed->next) {
        const KnownAtom *known = filed->item;
        if (keys_equal(&known->key, &key))
            return known->atom;
    }
    *is_new = true;
    Atom *atom = atom_new(atoms, 0);
    list_each (operand, key.operands) {
        atom->varies |= poly_varies(operand);
        if (poly_depth(operand) >= atom->depth)
            atom->depth = poly_depth(operand) + 1;
    }
    map_file(&atoms->computed, hash, arena_copy(&(KnownAtom){key, atom}, sizeof(KnownAtom)));
    return atom;
}

Atom *atom_known_for(const Atoms *atoms, const Expr *expr)
{
    for (const Filed *filed = map_filed_under(&atoms->invariants, expr_hash(expr)); filed;
         filed = filed->next)
        if (expr_equal(((Atom *)filed->item)->expr, expr))
            return filed->item;
    return NULL;
}

Atom *atom_invariant(Atoms *atoms, Expr *expr)
{
    Atom *atom = atom_known_for(atoms, expr);
    if (atom)
        return atom;
    atom = atom_new(atoms, 0);
    atom->expr = expr;
    atom_set_type(atom, expr->type);
    map_file(&atoms->invariants, expr_hash(expr), atom);
    return atom;
}

int64_t greatest_common_divisor(int64_t a, int64_t b)
{
    return b ? greatest_common_divisor(b, a % b) : llabs(a);
}

int64_t floor_divide(int64_t a, int64_t positive)
{
    return a / positive - (a % positive < 0);
}

int monomial_compare(const Monomial *a, const Monomial *b)
{
    if (a->degree != b->degree)
        return b->degree - a->degree;
    for (int i = 0; i < a->degree; i++)
        if (a->factors[i] != b->factors[i])
            return b->factors[i]->id - a->factors[i]->id;
    return 0;
}

static bool is_too_large(int64_t coefficient)
{
    return coefficient > largest_coefficient || coefficient < -largest_coefficient;
}

Poly poly_term(const Monomial *term)
{
    if (is_too_large(term->coefficient))
        return overflowed;
    return term->coefficient ? (Poly){arena_copy(term, sizeof *term), 1, false} : (Poly){0};
}

Poly poly_constant(int64_t value)
{
    /* These are most of the constants ever made. */
    enum { SMALL = 64 };
    static Monomial small[2 * SMALL + 1];
    if (value == 0 || value < -SMALL || value > SMALL)
        return poly_term(&(Monomial){.coefficient = value});
    small[SMALL + value].coefficient = value;
    return (Poly){&small[SMALL + value], 1, false};
}

Poly poly_atom(Atom *atom)
{
    return poly_term(&(Monomial){1, 1, {atom}});
}

/* a + sign * b */
static Poly combine(Poly a, Poly b, int sign)
{
    if (a.has_overflowed || b.has_overflowed)
        return overflowed;
    if (b.count == 0)
        return a;
    Monomial *terms = NEW_ARRAY(Monomial, a.count + b.count);
    int count = 0;
    for (int i = 0, j = 0; i < a.count || j < b.count;) {
        int order = i == a.count ? 1 : j == b.count ? -1 : monomial_compare(&a.terms[i], &b.terms[j]);
        Monomial term = order <= 0 ? a.terms[i] : b.terms[j];
        term.coefficient = order <= 0 ? a.terms[i++].coefficient : 0;
        term.coefficient += order >= 0 ? sign * b.terms[j++].coefficient : 0;
        if (is_too_large(term.coefficient))
            return overflowed;
        if (term.coefficient)
            terms[count++] = term;
    }
    return (Poly){terms, count, false};
}

Poly poly_add(Poly a, Poly b)
{
    return a.count == 0 && !a.has_overflowed ? b : combine(a, b, 1);
}

Poly poly_subtract(Poly a, Poly b)
{
    return combine(a, b, -1);
}

Poly poly_plus(Poly poly, int64_t constant)
{
    return poly_add(poly, poly_constant(constant));
}

static bool multiply_terms(const Monomial *a, const Monomial *b, Monomial *product)
{
    product->degree = a->degree + b->degree;
    if (product->degree > MAX_DEGREE ||
        __builtin_mul_overflow(a->coefficient, b->coefficient, &product->coefficient))
        return false;
    for (int i = 0, j = 0; i + j < product->degree;) {
        Atom **slot = &product->factors[i + j];
        bool from_a = j == b->degree || (i < a->degree && a->factors[i]->id >= b->factors[j]->id);
        *slot = from_a ? a->factors[i++] : b->factors[j++];
    }
    return !is_too_large(product->coefficient);
}

/* Multiplying by one term keeps the others in order. */
static Poly times_term(Poly poly, const Monomial *factor)
{
    if (poly.count == 0 || (factor->degree == 0 && factor->coefficient == 1))
        return poly;
    Monomial *terms = NEW_ARRAY(Monomial, poly.count);
    for (int i = 0; i < poly.count; i++)
        if (!multiply_terms(&poly.terms[i], factor, &terms[i]))
            return overflowed;
    return (Poly){terms, poly.count, false};
}

Poly poly_multiply(Poly a, Poly b)
{
    Poly product = {.has_overflowed = a.has_overflowed || b.has_overflowed};
    for (int i = 0; i < b.count; i++)
        product = poly_add(product, times_term(a, &b.terms[i]));
    return product;
}

Poly poly_scaled(Poly poly, int64_t factor)
{
    return factor == 1 ? poly : poly_multiply(poly, poly_constant(factor));
}

static bool divide_terms(const Monomial *term, const Monomial *divisor, Monomial *quotient)
{
    *quotient = (Monomial){.coefficient = term->coefficient / divisor->coefficient};
    int matched = 0;
    for (int i = 0; i < term->degree; i++)
        if (matched < divisor->degree && term->factors[i] == divisor->factors[matched])
            matched++;
        else
            quotient->factors[quotient->degree++] = term->factors[i];
    return matched == divisor->degree && term->coefficient % divisor->coefficient == 0;
}

/* This keeps the terms in order. Mostly the leading ones divide, and the rest can stay where they are. */
static Poly divide_by_term(Poly poly, const Monomial *divisor, Poly *remainder)
{
    Monomial part, last = {0};
    int count = 0, end = 0;
    for (int i = 0; i < poly.count; i++)
        if (divide_terms(&poly.terms[i], divisor, &part)) {
            last = part;
            count++;
            end = i + 1;
        }
    *remainder = count == 0 ? poly : (Poly){poly.terms + count, poly.count - count, false};
    if (count == 0 || (end == 1 && last.degree == 0))
        return poly_constant(last.coefficient);

    bool is_scattered = end > count;
    Monomial *terms = NEW_ARRAY(Monomial, is_scattered ? poly.count : count);
    for (int i = 0, divided = 0; i < poly.count; i++)
        if (divide_terms(&poly.terms[i], divisor, &part))
            terms[divided++] = part;
        else if (is_scattered)
            terms[count + i - divided] = poly.terms[i];
    if (is_scattered)
        remainder->terms = terms + count;
    return (Poly){terms, count, false};
}

Poly poly_divide(Poly poly, Poly divisor, Poly *remainder)
{
    if (divisor.count == 1 && !poly.has_overflowed && !divisor.has_overflowed)
        return divide_by_term(poly, divisor.terms, remainder);
    Poly quotient = {0};
    *remainder = (Poly){0};
    while (poly.count > 0 && divisor.count > 0) {
        Monomial part;
        if (divide_terms(&poly.terms[0], &divisor.terms[0], &part)) {
            quotient = poly_add(quotient, poly_term(&part));
            poly = poly_subtract(poly, times_term(divisor, &part));
        } else {
            *remainder = poly_add(*remainder, (Poly){poly.terms, 1, false});
            poly = (Poly){poly.terms + 1, poly.count - 1, false};
        }
    }
    *remainder = poly_add(*remainder, poly);
    return quotient;
}

Poly poly_coefficient(Poly poly, const Atom *atom, Poly *rest)
{
    *rest = poly;
    return poly_mentions(poly, atom) ? divide_by_term(poly, &(Monomial){1, 1, {(Atom *)atom}}, rest)
                                     : (Poly){0};
}

Poly poly_substitute(Poly poly, const Atom *atom, Poly value)
{
    if (!poly_mentions(poly, atom))
        return poly;
    Poly rest;
    Poly coefficient = poly_coefficient(poly, atom, &rest);
    return poly_add(rest, poly_multiply(poly_substitute(coefficient, atom, value), value));
}

static Atom *twin_of(Atom *atom)
{
    if (!atom->twin) {
        atom->twin = arena_copy(atom, sizeof *atom);
        atom->twin->id++;
    }
    return atom->twin;
}

/* A twin's number is next to its atom's, and an atom has a twin in every term or none: the order holds. */
Poly poly_twin(Poly poly, LoopSet loops)
{
    if (!(poly_varies(poly) & loops))
        return poly;
    Monomial *terms = arena_copy(poly.terms, sizeof(Monomial) * (size_t)poly.count);
    for (int i = 0; i < poly.count; i++)
        for (int f = 0; f < terms[i].degree; f++)
            if (terms[i].factors[f]->varies & loops)
                terms[i].factors[f] = twin_of(terms[i].factors[f]);
    return (Poly){terms, poly.count, false};
}

bool poly_equal(Poly a, Poly b)
{
    if (a.count != b.count || a.has_overflowed || b.has_overflowed)
        return false;
    for (int i = 0; i < a.count; i++)
        if (a.terms[i].coefficient != b.terms[i].coefficient || monomial_compare(&a.terms[i], &b.terms[i]))
            return false;
    return true;
}

uint64_t poly_hash(Poly poly)
{
    uint64_t hash = 0;
    for (int i = 0; i < poly.count; i++) {
        hash = hash_with(hash, (uint64_t)poly.terms[i].coefficient);
        for (int f = 0; f < poly.terms[i].degree; f++)
            hash = hash_with(hash, (uint64_t)poly.terms[i].factors[f]->id);
    }
    return hash;
}

bool poly_is_zero(Poly poly)
{
    return poly.count == 0 && !poly.has_overflowed;
}

int64_t poly_constant_term(Poly poly)
{
    return poly.count > 0 && poly.terms[poly.count - 1].degree == 0 ? poly.terms[poly.count - 1].coefficient
                                                                    : 0;
}

bool poly_is_constant(Poly poly, int64_t *value)
{
    *value = poly_constant_term(poly);
    return !poly.has_overflowed && (poly.count == 0 || poly.terms[0].degree == 0);
}

int64_t poly_content(Poly poly)
{
    int64_t content = 0;
    for (int i = 0; i < poly.count && poly.terms[i].degree > 0; i++)
        content = greatest_common_divisor(content, poly.terms[i].coefficient);
    return content;
}

bool poly_mentions(Poly poly, const Atom *atom)
{
    for (int i = 0; i < poly.count; i++)
        for (int f = 0; f < poly.terms[i].degree; f++)
            if (poly.terms[i].factors[f] == atom)
                return true;
    return false;
}

bool monomial_is_invariant(const Monomial *term)
{
    for (int f = 0; f < term->degree; f++)
        if (!term->factors[f]->expr)
            return false;
    return true;
}

bool monomial_has_twin(const Monomial *term)
{
    for (int f = 0; f < term->degree; f++)
        if (term->factors[f]->id % 2)
            return true;
    return false;
}

bool poly_is_invariant(Poly poly)
{
    for (int i = 0; i < poly.count; i++)
        if (!monomial_is_invariant(&poly.terms[i]))
            return false;
    return !poly.has_overflowed;
}

bool poly_is_linear(Poly poly)
{
    for (int i = 0; i < poly.count; i++)
        if (poly.terms[i].degree > 1 && !monomial_is_invariant(&poly.terms[i]))
            return false;
    return !poly.has_overflowed;
}

int poly_depth(Poly poly)
{
    int depth = 0;
    for (int i = 0; i < poly.count; i++)
        for (int f = 0; f < poly.terms[i].degree; f++)
            if (poly.terms[i].factors[f]->depth > depth)
                depth = poly.terms[i].factors[f]->depth;
    return depth;
}

LoopSet poly_varies(Poly poly)
{
    LoopSet varies = poly.has_overflowed ? ~(LoopSet)0 : 0;
    for (int i = 0; i < poly.count; i++)
        for (int f = 0; f < poly.terms[i].degree; f++)
            varies |= poly.terms[i].factors[f]->varies;
    return varies;
}

Interval poly_interval(Poly poly)
{
    Interval sum = poly.has_overflowed ? interval_everything() : interval_point(0);
    for (int i = 0; i < poly.count; i++) {
        Interval product = interval_point(poly.terms[i].coefficient);
        for (int f = 0; f < poly.terms[i].degree; f++)
            product = interval_multiply(product, poly.terms[i].factors[f]->values);
        sum = interval_add(sum, product);
    }
    return sum;
}
