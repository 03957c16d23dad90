/* Loops that were collapsed by hand. */
#ifndef SCHEDULES_UNFLATTEN_H
#define SCHEDULES_UNFLATTEN_H

#include "transforms/planning/kernel.h"

Stmt *schedule_unflatten(Kernel *kernel);

#endif
