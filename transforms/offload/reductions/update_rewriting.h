/* Writes a reduction's updates anew, a step at a time. */
#ifndef REDUCTIONS_UPDATE_REWRITING_H
#define REDUCTIONS_UPDATE_REWRITING_H

#include "transforms/analysis/values/reductions.h"

typedef bool StepTest(const Update *update, const UpdateStep *step);
/* An assignment that does one step. */
typedef Expr *StepWriter(const Update *update, const UpdateStep *step);

/* Rewrites each update that has a step for which `test` holds; all of them if that is NULL. */
void rewrite_updates(const Reducing *reducing, StepTest *test, StepWriter *write);
/* m = x > m ? x : m */
Expr *choosing_step(const Update *update, const UpdateStep *step);

#endif
