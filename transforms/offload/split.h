/* Cuts a region's body into kernels. */
#ifndef OFFLOAD_SPLIT_H
#define OFFLOAD_SPLIT_H

#include "transforms/program/region.h"

/* Host code that runs the body as a series of kernels. */
Stmt *split_region(ComputeRegion *region);

#endif
