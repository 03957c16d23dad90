/* What could trap on the values in a tile's halo. */
#ifndef HALO_HAZARDS_H
#define HALO_HAZARDS_H

#include "transforms/schedules/stencil/halo/doubts.h"

/* NULL if nothing in the code could; else what. The accesses in `grids` are the caller's concern. */
const char *hazard_in(Stmt *code, const Doubts *doubts, ExprSet grids);

#endif
