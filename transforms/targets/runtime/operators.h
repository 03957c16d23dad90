/* The reductions' operators of acc2cuda/operators.cuh. */
#ifndef TARGETS_RUNTIME_OPERATORS_H
#define TARGETS_RUNTIME_OPERATORS_H

#include "ast/unit.h"
#include "transforms/program/combiner.h"

/* Such as acc2cuda::Sum. */
Type *reduction_operator_type(Combiner op);
/* Where the only share of a loop starts: at the identity, unless `value` already cuts its updates short. */
Expr *reduction_start(Unit *unit, Combiner op, Expr *value);
/* The function for INTRINSIC_SHARE_IDENTITY or INTRINSIC_SHARE_APPLY. */
const char *operator_function_name(Unit *unit, Intrinsic intrinsic, Combiner op);

#endif
