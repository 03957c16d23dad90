/* Exact questions about integer points, put to isl. Each product of atoms is taken for a variable of its own,
 * and each question has a budget of operations. */
#ifndef ALGEBRA_SOLVER_H
#define ALGEBRA_SOLVER_H

#include "transforms/analysis/algebra/polynomial.h"

/* The points that lie in every domain and make every equation 0. */
typedef struct {
    LIST(Domain) domains;
    PolyList equations;
} System;
typedef LIST(System) SystemList;

/* These answer false when the budget runs out. */
bool system_is_impossible(const System *system);
/* Whether `premise` has a solution, and `conclusion` has one for all the invariants that `premise` does. */
bool system_follows(const System *premise, const System *conclusion);

/* Whether each solution of `system`, which has no twins, solves one of `covers` for some values of the twins.
 */
bool system_is_covered(const System *system, SystemList covers);

#endif
