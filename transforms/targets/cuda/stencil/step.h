/* Describes a time step to the runtime. */
#ifndef TARGETS_STENCIL_STEP_H
#define TARGETS_STENCIL_STEP_H

#include "transforms/schedules/stencil/step.h"

/* Defines an acc2cuda::stencil::Step that describes it, and returns that variable. */
Symbol *step_describe(const TimeStep *step, Symbol *box, StmtList *out);

#endif
