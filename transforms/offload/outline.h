/* A piece of a region as a kernel. */
#ifndef OFFLOAD_OUTLINE_H
#define OFFLOAD_OUTLINE_H

#include "transforms/program/region.h"

/* Makes a kernel of `piece`, and returns the host code that launches it. `gangs` may be NULL. */
Stmt *outline_kernel(ComputeRegion *region, Stmt *piece, const KernelGangs *gangs);

#endif
