/* Compares expressions as polynomials, for code that has no nest to trace. */
#ifndef VALUES_LINEAR_H
#define VALUES_LINEAR_H

#include "ast/tree.h"

/* Whether a - b, as numbers, is the same whatever the variables hold, and if so what. */
bool differ_by_constant(const Expr *a, const Expr *b, int64_t *difference);

#endif
