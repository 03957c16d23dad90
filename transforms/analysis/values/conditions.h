/* Tests that a launcher makes before it trusts an analysis. NULL means that there is nothing to test. */
#ifndef VALUES_CONDITIONS_H
#define VALUES_CONDITIONS_H

#include "ast/tree.h"

bool condition_is_true(const Expr *condition);
/* What it joins with &&, in order, less what is always true. */
ExprList condition_terms(Expr *condition);
/* `a`, then the terms of `b` that it lacks. Both become part of the result. */
Expr *condition_and(Expr *a, Expr *b);
/* The terms of `condition` that `known` lacks, which become part of the result; NULL if there are none. */
Expr *condition_beyond(Expr *condition, const Expr *known);

#endif
