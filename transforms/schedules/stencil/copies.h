/* A nest that only copies one grid to another, or two, between the steps of a time loop. */
#ifndef STENCIL_COPIES_H
#define STENCIL_COPIES_H

#include "transforms/schedules/stencil/kinship.h"
#include "transforms/schedules/stencil/pattern.h"

/* The launcher's body, which offers the copies to the steps that are held; NULL for any other nest. */
Stmt *schedule_copies(const Pattern *pattern, const Kinship *kinship);

#endif
