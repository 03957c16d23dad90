/* Gathers each block's atomic additions to a small array in shared memory. */
#ifndef SCHEDULES_HISTOGRAM_H
#define SCHEDULES_HISTOGRAM_H

#include "transforms/planning/kernel.h"

Schedule schedule_histogram;

#endif
