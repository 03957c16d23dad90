/* Gives each outer iteration a group of threads, which share its inner loops. */
#ifndef SCHEDULES_ROWS_H
#define SCHEDULES_ROWS_H

#include "transforms/planning/kernel.h"

Schedule schedule_rows;

#endif
