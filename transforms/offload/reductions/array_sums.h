/* Sums into long arrays, as atomics. */
#ifndef REDUCTIONS_ARRAY_SUMS_H
#define REDUCTIONS_ARRAY_SUMS_H

#include "transforms/program/region.h"

void sum_arrays_atomically(ComputeRegion *region);

/* If the loop does nothing with the array but add to its elements, makes those updates atomic. */
bool make_sums_atomic(Stmt *loop, Symbol *array);

#endif
