/* Constraints (polynomials that are at least 0), and the domains made of them. */
#ifndef ALGEBRA_DOMAIN_H
#define ALGEBRA_DOMAIN_H

#include "transforms/analysis/algebra/polynomial.h"

/* A quick search for a proof that `claim` is at least 0 wherever all the facts are. It may miss one. */
bool facts_prove(PolyList facts, Poly claim);
bool facts_refute(PolyList facts, Poly claim);
/* Adds a constraint, keeping only the stronger of two that differ in their constants. Returns false if the
 * list is found to have no solution. */
bool constraints_add(PolyList *constraints, Poly constraint);
PolyList constraints_copy(PolyList constraints);
/* The test that all hold, of invariant ones; NULL if there are none. */
Expr *constraints_test(PolyList constraints);

Domain domain_everything(void);
Domain domain_approximate(Domain domain);
/* One piece, of the constraints that all the pieces share. */
Domain domain_hull(Domain domain);
/* A result with too many pieces gives way to a simpler, approximate one. */
Domain domain_intersect(Domain a, Domain b);
Domain domain_unite(Domain a, Domain b);
/* With the definitions of the polynomial's atoms. */
Domain domain_defining(Domain domain, Poly poly);
/* The part where the polynomial is at least 0, or is 0; with the definitions of its atoms. */
Domain domain_where(Domain domain, Poly nonnegative);
Domain domain_where_zero(Domain domain, Poly zero);
Domain domain_twin(Domain domain, LoopSet loops);
bool domain_proves(Domain domain, Poly nonnegative);
/* Whether the data has no say in which points it holds. */
bool domain_is_exact(Domain domain);
bool domain_is_linear(Domain domain);
bool poly_is_determined(Poly poly);

#endif
