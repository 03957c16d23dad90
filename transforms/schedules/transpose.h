/* Passes reads that run along another loop than the writes do through a tile in shared memory. */
#ifndef SCHEDULES_TRANSPOSE_H
#define SCHEDULES_TRANSPOSE_H

#include "transforms/planning/kernel.h"

Schedule schedule_transpose;

#endif
