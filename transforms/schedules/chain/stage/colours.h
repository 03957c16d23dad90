/* A loop over every other cell, as in a red-black sweep, becomes one over all cells with a test:
 *
 *     for (x = 1 + y % 2; x < n; x += 2) ...    ->    for (x = 0; x < n; x++) if (x >= 1 + y % 2 && ...) ...
 */
#ifndef STAGE_COLOURS_H
#define STAGE_COLOURS_H

#include "transforms/program/kernel.h"

/* Changes the shape and returns the test, or returns NULL if the loop is not like that. `code` holds the
 * loop. */
Expr *spread_over_both_colours(const Kernel *form, Stmt *code, LoopShape *shape);

#endif
