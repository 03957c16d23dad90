/* Matrix products, on register tiles. */
#ifndef SCHEDULES_CONTRACTION_H
#define SCHEDULES_CONTRACTION_H

#include "transforms/planning/kernel.h"

Stmt *schedule_contraction(Kernel *kernel);

#endif
