/* A nest that only copies one field to another, or two, between the steps of a time loop. The launcher offers
 * the copies to the steps that are held. */
#ifndef STENCIL_COPY_BACK_H
#define STENCIL_COPY_BACK_H

#include "transforms/schedules/stencil/pattern.h"

/* The parameters of SCHEDULE_COPY_BACK. */
typedef struct {
    const Pattern *pattern;
    FieldList pairs; /* a target, then its source */
} Copies;

#endif
