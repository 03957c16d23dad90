/* Runs, through acc2cuda/runs.cuh. */
#ifndef TARGETS_LOOPS_RUNS_H
#define TARGETS_LOOPS_RUNS_H

#include "transforms/schedules/band/runs.h"
#include "transforms/targets/cuda/loops/spread.h"

/* Turns the spread's body from one iteration into one run. */
void runs_apply(const Runs *runs, Spread *spread);

#endif
