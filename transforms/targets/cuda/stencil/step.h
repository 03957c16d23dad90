/* Describes a time step to the runtime. */
#ifndef TARGETS_STENCIL_STEP_H
#define TARGETS_STENCIL_STEP_H

#include "transforms/schedules/stencil/step.h"

/* Defines an acc2cuda::stencil::Step that describes it, and returns that variable. `read_anywhere` is the
 * StepFunction's. */
Symbol *step_describe(const TimeStep *step, FieldList read_anywhere, Symbol *box, StmtList *out);

#endif
