/* A stencil sweep as one step of a time loop: which field plays which part. */
#ifndef STENCIL_STEP_H
#define STENCIL_STEP_H

#include "transforms/schedules/stencil/guards.h"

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
const char *step_find(const Pattern *pattern, TimeStep *step);
/* The fields that are only read and are laid out like the target. */
FieldList step_coefficients(const TimeStep *step);

/* The accesses that are neither to a level nor to a coefficient, one for each base. */
AccessList step_other_inputs(const TimeStep *step);
/* How many of the source's neighbours are read under just that condition. */
int step_neighbours_under(const TimeStep *step, const Guard *guard);

#endif
