/* A share is one thread's or one gang's part of a reduction. It starts from an identity, takes the body's
 * updates, and is combined with the other shares; their total is then applied to the program's own value. */
#ifndef REDUCTIONS_SHARES_H
#define REDUCTIONS_SHARES_H

#include "ast/directive.h"
#include "transforms/program/combiner.h"

/* Call this once `share` has taken the reduced place's part in `body`. It rewrites the updates that would be
 * wrong for a share, and returns how such shares combine. */
Combiner share_prepare(Stmt *body, const Expr *share, ReductionOperator op);

Expr *reduction_identity(Combiner op, Type *type);
/* What a value becomes when the loop, whose shares have that total, has run. */
Expr *reduction_apply(Combiner op, Expr *value, Expr *total);

#endif
