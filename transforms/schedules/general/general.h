/* The general mapping, which runs any kernel: a gang is a team of threads, and the loops within a gang's
 * iteration are spread over its team. */
#ifndef GENERAL_GENERAL_H
#define GENERAL_GENERAL_H

#include "transforms/program/program.h"

/* The parameters of SCHEDULE_SERIAL, SCHEDULE_TEAMS, SCHEDULE_ROW_TEAMS and SCHEDULE_ITEM_LANES. The
 * expressions are for the launcher. */
typedef struct {
    Stmt *body;           /* a copy of the kernel's, with its levels */
    Expr *gangs;          /* how many there are; NULL for as many as suit */
    Expr *iterations;     /* that they share, or NULL if only the device can tell */
    bool spreads_threads; /* each thread takes iterations of its own, and not each team */
    Expr *would_meet;     /* the test that one gang must do all the work, or NULL */
    bool is_lone_thread;  /* with no result, no large storage and no team routine */

    /* The threads of a team. If that is 0, the launcher chooses it from the two guesses. */
    int lanes;
    Expr *outer_count, *inner_count;
} Teams;

/* A team of more threads than this is a whole block. */
enum { WARP_THREADS = 32 };

/* Spreads the first `outer_loops` tightly nested, rectangular, parallel loops over teams, and the parallel
 * loops within them over each team. Sets the variant's parameters, and returns them. */
Teams *plan_row_teams(Variant *variant, int outer_loops);
/* Spreads the loops of a routine over the team that calls it. */
void plan_routine(Program *program, Routine *routine);

#endif
