/* How much memory a pointer leads to, where the region's own function has allocated it. */
#ifndef DATA_ALLOCATIONS_H
#define DATA_ALLOCATIONS_H

#include "transforms/program/region.h"

/* A long that the host can compute at the region's entry: how many such elements there are in the allocation
 * or array whose start the pointer holds. NULL if that is not known. */
Expr *allocated_elements(const ComputeRegion *region, Symbol *pointer, Type *element);
/* For the host: the pointer was computed from such a start, and lies at that memory's end. NULL likewise. */
Expr *test_for_end_of_allocation(const ComputeRegion *region, Symbol *pointer);

#endif
