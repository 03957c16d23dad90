/* Runs: neighbouring iterations that one thread takes together, through acc2cuda/runs.cuh. */
#ifndef SCHEDULES_RUNS_H
#define SCHEDULES_RUNS_H

#include "transforms/schedules/spread.h"
#include "transforms/schedules/staging.h"

typedef struct {
    ElementList elements;
    int width;
    Expr *condition; /* for the launcher */
} Runs;

/* Whether the band's first axis can be taken in runs, and gains from it. */
bool runs_find(const Band *band, Runs *runs);
/* For the launcher, or NULL: short rows are mostly edge, and better off with a thread for each iteration. */
Expr *runs_are_long_enough(const Band *band);
/* Turns the spread's body from one iteration into one run. */
void runs_apply(const Runs *runs, Spread *spread);
const char *runs_spelling(const Runs *runs);

#endif
