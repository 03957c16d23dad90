/* A stencil sweep as one step of a time loop: which grid plays which part. */
#ifndef STENCIL_STEP_H
#define STENCIL_STEP_H

#include "transforms/schedules/stencil/guards.h"
#include "transforms/schedules/stencil/kinship.h"

typedef struct {
    const Pattern *pattern;
    Field *target, *source;
    /* The level before the source's, or NULL. It is the target when a step builds on that, or may leave a
     * point as it is. */
    Field *previous;
    Map guards;
    const Guard *interior; /* the points of the box that are written */
    const Guard *core;     /* the points that read the most neighbours */
    bool is_copied_back;   /* the program seems to copy the target to the source */
} TimeStep;

/* Returns NULL, or why the sweep cannot be described so. Call it before band_unwrap. */
const char *step_find(const Pattern *pattern, const Kinship *kinship, TimeStep *step);
/* The grids that are only read and are laid out like the target. */
FieldList step_coefficients(const TimeStep *step);
/* Defines an acc2cuda::stencil::Step that describes it, and returns that variable. */
Symbol *step_describe(const TimeStep *step, Symbol *box, StmtList *out);

#endif
