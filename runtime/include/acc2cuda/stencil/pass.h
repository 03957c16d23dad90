/* What one fused pass over a grid is told. Every grid has three axes, slowest first: a 2D grid has a single
 * point along the middle one, and a 1D grid along the first two. */
#ifndef ACC2CUDA_STENCIL_PASS_H
#define ACC2CUDA_STENCIL_PASS_H

#include <acc2cuda/constants.h>

/* The points from `low` up to, but not including, `high`. */
typedef struct {
    int low[ACC2CUDA_AXES], high[ACC2CUDA_AXES];
} acc2cuda_box;

/* An array is known by its origin: point (z, y, x) is the element z * plane + y * pitch + x from there. */
typedef struct {
    acc2cuda_box interior; /* what a step writes */
    acc2cuda_box reach;    /* that, and the rim around it that a step reads */
    acc2cuda_box core;     /* the part of the interior where a step need not test its indices */
    long plane, pitch;
} acc2cuda_grid;

/* Level 0 is the grid before the pass, level t the grid after t of its steps. Steps never write a rim, so a
 * level's rim is read from the array that the program would have kept that level in, wherever its interior
 * is. */
typedef struct {
    acc2cuda_grid grid;
    const void *current, *previous; /* the interiors of levels 0 and -1 */
    const void *rims[3];            /* of levels 0, 1 and 2 */
    int has_three_rims;             /* they repeat after three levels, not after two */
    void *outputs[2];               /* for the interiors of the kernel's last two levels; or null */
    int steps;
    int first_x;                                             /* where the first tile starts */
    int tiles_x;                                             /* how many there are along x */
    int chunk;                                               /* the planes that a block stores */
    const void *coefficients[ACC2CUDA_STENCIL_COEFFICIENTS]; /* other grids that it reads, to fetch early */
} acc2cuda_pass;

#endif
