/* Stencil sweeps, the time loops around them, and the copies between their steps; see docs/stencils.md. */
#ifndef STENCIL_STENCIL_H
#define STENCIL_STENCIL_H

#include "transforms/schedules/stencil/tiling.h"
#include "transforms/schedules/stencil/update.h"

/* A thread of a sweep takes `planes` points at once, and `chunk` in all. */
typedef struct {
    int planes, chunk;
} Column;

/* What the stencil schedules find in a kernel, and the parameters of SCHEDULE_SWEEP and SCHEDULE_TIME_STEP.
 */
typedef struct Stencil {
    const char *no_pattern; /* why `pattern` does not hold */
    Pattern pattern;
    const char *no_stencil; /* why nothing below does */
    bool was_hinted;
    Stmt *iteration; /* what band_unwrap gave */

    /* As one sweep. */
    Column column;
    Symbol *
        shared_pointer; /* leads both to what it writes and to another field, as u in u[1 - t][i] = u[t][i] */

    /* As a step of a time loop. */
    const char *not_a_step;
    TimeStep step;
    const char *not_fused;
    StepFunction update;
    Tiling tiling;
    Symbol *source, *target; /* the parameters to exchange, if the copy back can be left out */
} Stencil;

/* It is worked out once for the three schedules. */
Stencil *stencil_of(Kernel *kernel);

/* Makes its shape the variant's reason. */
void explain_stencil(Variant *variant, const Stencil *stencil);
/* NULL if a sweep would beat the plain grid. */
const char *stencil_why_no_sweep(const Stencil *stencil);
/* The iterations are independent, so aliasing can only matter to a read that follows a write in one of them,
 * and goes on to have an effect. Returns the write if it is an iteration's only effect. */
const Access *stencil_only_effect(const Stencil *stencil);

#endif
