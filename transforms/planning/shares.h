/* A share is one thread's or one gang's part of a reduction. It starts from an identity, takes the body's
 * updates, and is combined with the other shares; their total is then applied to the program's own value. */
#ifndef PLANNING_SHARES_H
#define PLANNING_SHARES_H

#include "ast/unit.h"

/* One of the operators of acc2cuda/operators.cuh. A clause's operator has several, to suit the body. */
typedef struct {
    const char *name;
    bool has_own_apply; /* otherwise a total is applied by combining */
    bool short_circuits;
} Combiner;

/* Call this once `share` has taken the reduced place's part in `body`. It rewrites the updates that would be
 * wrong for a share, and returns how such shares combine. */
Combiner share_prepare(Stmt *body, const Expr *share, ReductionOperator op);

/* The operator as a type, such as acc2cuda::Sum. */
Type *reduction_operator_type(Combiner op);
Expr *reduction_identity(Unit *unit, Combiner op, Type *type);
/* Where the only share of a loop starts: at the identity, unless `value` already cuts its updates short. */
Expr *reduction_start(Unit *unit, Combiner op, Expr *value);
/* What a value becomes when the loop, whose shares have that total, has run. */
Expr *reduction_apply(Unit *unit, Combiner op, Expr *value, Expr *total);

#endif
