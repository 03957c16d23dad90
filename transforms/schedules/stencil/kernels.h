/* The kernels that run a stencil: one step at a time, and several. */
#ifndef STENCIL_KERNELS_H
#define STENCIL_KERNELS_H

#include "support/names.h"
#include "transforms/schedules/stencil/tiling.h"
#include "transforms/schedules/stencil/update.h"

/* What the stencils of a unit share. */
struct Stencils {
    Kinship *kinship;
    NameMap fused_kernels; /* fingerprint -> Symbol */
};

/* Defines a kernel for one step, and returns the launcher's code for it; NULL if it would be no better than
 * the plain one. `iteration` is what band_unwrap gave, and is copied. */
Stmt *launch_sweep(const Pattern *pattern, Stmt *iteration);
/* Defines a fused kernel, unless an earlier nest has the same one. Returns the call that offers it the step
 * that `description` stands for. */
Expr *offer_step(const TimeStep *step, const StepFunction *update, const Tiling *tiling, Symbol *description);

#endif
