/* Splits a parallel loop around several nests into one kernel for each. */
#ifndef SCHEDULES_DISTRIBUTE_H
#define SCHEDULES_DISTRIBUTE_H

#include "transforms/planning/kernel.h"

Schedule schedule_distribute;

#endif
