/* Integer polynomials over atoms: the values that the analysis cannot take apart any further. */
#ifndef ALGEBRA_POLYNOMIAL_H
#define ALGEBRA_POLYNOMIAL_H

#include "transforms/analysis/algebra/interval.h"

typedef struct Atom Atom;
/* Bit d stands for the enclosing loop at depth d. */
typedef uint64_t LoopSet;

enum { MAX_DEGREE = 6 };

typedef struct {
    int64_t coefficient;
    int degree;
    Atom *factors[MAX_DEGREE]; /* the newest first */
} Monomial;

/* Never changed once built; a zeroed one is 0. The terms descend by degree, then by their newest atoms. */
typedef struct {
    const Monomial *terms;
    int count;
    bool has_overflowed; /* then it, and all that is computed from it, means nothing */
} Poly;
typedef LIST(Poly) PolyList;

/* The points at which, for some piece, every polynomial is at least 0. A zeroed domain is empty. */
typedef struct {
    LIST(PolyList) pieces;
    bool is_approximate; /* it may hold more points than it should */
} Domain;

struct Atom {
    int id; /* rises with time, so a definition only mentions smaller ones */
    /* Set for an invariant: how to compute it before the nest. */
    Expr *expr;
    LoopSet varies;        /* the loops in whose iterations it may differ */
    struct NestLoop *loop; /* of which it is the index */
    int depth;             /* the longest chain of computed atoms that ends in it */
    bool is_nonnegative;
    Interval values;   /* wherever it has one */
    bool may_overflow; /* its expression, which the analysis made, may give another value */
    /* What is known of its value, together with the definitions of the atoms in that. Empty if nothing is. */
    Domain definition;
    bool is_determined; /* by loop indices and invariants alone, as the domains state */
    /* Of a remainder x % d: the value x - d * (x / d). */
    const Poly *identity;
    /* Of a value that may have wrapped around: what it is if it has not, and the size of its type. */
    const Poly *wrapped;
    int wrapped_size;
    Atom *twin; /* stands for it in a second iteration */
};

/* Names a computed atom, so that the same computation gives the same atom. */
typedef struct {
    int operation;
    const void *subject;
    PolyList operands;
} AtomKey;

typedef struct {
    int count;
    Map computed, invariants; /* filed by their keys, and by their expressions */
} Atoms;

Atom *atom_new(Atoms *atoms, LoopSet varies);
/* Says that it is a value of that type. */
void atom_set_type(Atom *atom, const Type *type);
/* The atom for that key. One that `is_new` varies as the operands do; the caller fills in the rest. */
Atom *atom_for(Atoms *atoms, AtomKey key, bool *is_new);
/* The atom for an expression that can be computed before the nest. */
Atom *atom_invariant(Atoms *atoms, Expr *expr);
/* The same, but NULL if there is none yet. */
Atom *atom_known_for(const Atoms *atoms, const Expr *expr);

Poly poly_constant(int64_t value);
Poly poly_atom(Atom *atom);
Poly poly_term(const Monomial *term);
Poly poly_add(Poly a, Poly b);
Poly poly_subtract(Poly a, Poly b);
Poly poly_multiply(Poly a, Poly b);
Poly poly_scaled(Poly poly, int64_t factor);
Poly poly_plus(Poly poly, int64_t constant);
/* Long division: what cannot be divided exactly is left in `remainder`. */
Poly poly_divide(Poly poly, Poly divisor, Poly *remainder);
Poly poly_substitute(Poly poly, const Atom *atom, Poly value);
/* With twins in place of the atoms that vary in any of those loops. */
Poly poly_twin(Poly poly, LoopSet loops);
/* Splits it as coefficient * atom + rest. The coefficient still holds the atom where that is squared. */
Poly poly_coefficient(Poly poly, const Atom *atom, Poly *rest);

bool poly_equal(Poly a, Poly b);
/* The same for equal ones. */
uint64_t poly_hash(Poly poly);
bool poly_is_zero(Poly poly);
bool poly_is_constant(Poly poly, int64_t *value);
int64_t poly_constant_term(Poly poly);
/* The greatest common divisor of the coefficients, that of the constant term aside; 0 if there are none. */
int64_t poly_content(Poly poly);
bool poly_mentions(Poly poly, const Atom *atom);
bool poly_is_invariant(Poly poly);
/* Only invariants are multiplied with each other. */
bool poly_is_linear(Poly poly);
LoopSet poly_varies(Poly poly);
int poly_depth(Poly poly); /* of its deepest atom */
/* Going only by the values of each atom. */
Interval poly_interval(Poly poly);
/* Orders by atoms alone: negative when `a` leads. */
int monomial_compare(const Monomial *a, const Monomial *b);
bool monomial_is_invariant(const Monomial *term);
bool monomial_has_twin(const Monomial *term);
int64_t greatest_common_divisor(int64_t a, int64_t b);
int64_t floor_divide(int64_t a, int64_t positive);

/* Of an invariant: its value as a long, or as `type`; and the test that it is at least 0. */
Expr *poly_expr(Poly poly);
Expr *poly_expr_as(Poly poly, Type *type);
Expr *poly_test(Poly poly);
/* Computed in that type throughout. */
Expr *poly_expr_in(Poly poly, Type *type);
/* A type in which that cannot overflow. */
Type *poly_safe_type(Poly poly);
/* Whether a long among its atoms could take it beyond a long. */
bool poly_may_overflow(Poly poly);
/* A long, or in 128 bits where that may overflow. */
Expr *poly_expr_unwrapped(Poly poly);

#endif
