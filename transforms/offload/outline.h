/* A piece of a region as a kernel. */
#ifndef OFFLOAD_OUTLINE_H
#define OFFLOAD_OUTLINE_H

#include "transforms/program/region.h"

/* Makes a kernel of `piece`, and returns the host code that launches it. `gangs` may be NULL. */
Stmt *outline_kernel(ComputeRegion *region, Stmt *piece, const KernelGangs *gangs);
/* The same for a scan, which reads and writes the scalars that it changes just once. `loop` is what
 * the piece was made from. */
Stmt *outline_scan_kernel(ComputeRegion *region, Stmt *piece, Stmt *loop);

#endif
