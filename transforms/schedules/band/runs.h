/* Runs: neighbouring iterations that one thread takes together. */
#ifndef BAND_RUNS_H
#define BAND_RUNS_H

#include "transforms/schedules/band/staging.h"

typedef struct {
    ElementList elements;
    int width;
    Expr *condition; /* for the launcher */
} Runs;

/* Returns NULL, or why the band's first axis cannot be taken in runs, or would not gain from it. */
const char *runs_find(const Band *band, Runs *runs);
/* For the launcher, or NULL: short rows are mostly edge, and better off with a thread for each iteration. */
Expr *runs_are_long_enough(const Band *band);
const char *runs_spelling(const Runs *runs);

/* Its iterations are then taken from the last to the first, so that a run goes up through memory. */
bool axis_counts_down(const Axis *axis);

#endif
