/* How the general mapping spreads each parallel loop. Afterwards a plan's levels say:
 *
 *     GANG      over the teams of the grid          GANG | VECTOR   over the threads of the grid
 *     WORKER    over the warps of a team            VECTOR          over the threads of a team
 */
#ifndef GENERAL_LEVELS_H
#define GENERAL_LEVELS_H

#include "ast/unit.h"

/* Sets the levels of the parallel loops, and makes serial those for which no threads are left. The gang loops
 * are marked already, as gang_loops.h says; `available` has the other levels that are free. Loops that are
 * spread as one are marked as collapsed. */
void assign_levels(Stmt *body, unsigned available);

void report_levels(Report *report, Stmt *body, bool gang_is_block);

#endif
