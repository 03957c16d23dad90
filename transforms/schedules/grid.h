/* A thread for each iteration of the outer parallel loops; whatever they contain runs serially in it.
 * Never declines. */
#ifndef SCHEDULES_GRID_H
#define SCHEDULES_GRID_H

#include "transforms/planning/kernel.h"

Schedule schedule_grid;

#endif
