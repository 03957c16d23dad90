/* The depth and the tile of a fused kernel; acc2cuda/stencil/shape.cuh says what they mean. */
#ifndef STENCIL_TILING_H
#define STENCIL_TILING_H

#include "transforms/schedules/stencil/step.h"

typedef struct {
    int radius[MOST_AXES]; /* along z, y and x, whatever the rank */
    unsigned diagonals;
    int depth, width, rows, warps, blocks;
    int operations, exchanges, loads; /* see acc2cuda_costs */
} Tiling;

/* Returns NULL, or why no tiling would beat single sweeps. */
const char *tiling_choose(const TimeStep *step, int operations, Tiling *tiling);

#endif
