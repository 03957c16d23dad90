/* Compares expressions that only add and subtract signed variables and constants. */
#ifndef STENCIL_SUMS_H
#define STENCIL_SUMS_H

#include "ast/tree.h"

/* Whether a - b is the same whatever the variables hold, and if so what. */
bool differ_by_constant(const Expr *a, const Expr *b, int64_t *difference);

#endif
