/* The integer arithmetic on a grid's values, as against that on subscripts. */
#ifndef HALO_INTEGER_WORK_H
#define HALO_INTEGER_WORK_H

#include "transforms/schedules/stencil/halo/doubts.h"

/* That of these expressions, for one point, in the unit of pattern_operations. */
int integer_operations(Stmt *code, ExprSet counted);

#endif
