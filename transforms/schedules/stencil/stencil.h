/* Stencil sweeps, the time loops around them, and the copies between their steps; see docs/stencils.md. */
#ifndef STENCIL_STENCIL_H
#define STENCIL_STENCIL_H

#include "transforms/planning/kernel.h"

Stmt *schedule_stencil(Kernel *kernel);

#endif
