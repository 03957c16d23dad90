/* A narrow maximum or minimum of wider integers. */
#ifndef LOOPS_WIDE_EXTREMES_H
#define LOOPS_WIDE_EXTREMES_H

#include "transforms/program/region.h"

/* Takes the construct's reductions, and returns those that remain. */
ReductionList widen_extremes(ComputeRegion *region, ReductionList reductions);

#endif
