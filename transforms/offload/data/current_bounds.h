/* Inferred bounds, from the values that the region's kernels will see. */
#ifndef DATA_CURRENT_BOUNDS_H
#define DATA_CURRENT_BOUNDS_H

#include "transforms/program/region.h"

/* Makes the bounds of the pointer's target read the device's copy of whatever is present. */
void use_current_bounds(const ComputeRegion *region, Symbol *pointer, Expr **section);
/* The same for the pointers that the region's own clauses name without bounds. */
void use_current_bounds_in_clauses(const ComputeRegion *region);

#endif
