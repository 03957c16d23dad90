/* The general mapping, which runs any kernel: a gang is a team of threads, and the loops within a gang's
 * iteration are spread over its team. */
#ifndef PLANNING_GENERAL_H
#define PLANNING_GENERAL_H

#include "transforms/planning/kernel.h"

/* A gang is a block. Never declines. */
Stmt *schedule_general(Kernel *kernel);

/* Spreads the first `outer_loops` tightly nested, rectangular, parallel loops over teams, and the parallel
 * loops within them over each team. `lanes` is a team's size, for the launcher to evaluate: a power of two up
 * to 32, or a multiple of 32 up to 1024 for a whole block. Never declines. */
Stmt *schedule_teams(Kernel *kernel, int outer_loops, Expr *lanes);

/* Spreads the loops of a routine's device twin over the team that calls it. */
void map_routine(Unit *unit, Symbol *twin);

#endif
