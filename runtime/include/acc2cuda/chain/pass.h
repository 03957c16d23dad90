/* What the kernels of a chain are told. All its fields share one system of coordinates, with the axes of
 * stencil/pass.h. Each struct is followed by arguments, in words. */
#ifndef ACC2CUDA_CHAIN_PASS_H
#define ACC2CUDA_CHAIN_PASS_H

#include <acc2cuda/stencil/pass.h>

/* Ties a stage's loops to the coordinates. An index is its coordinate less the shift. One loop over a whole
 * grid has the index z * plane + y * pitch + x, less the last shift. */
typedef struct {
    long shift[ACC2CUDA_AXES];
    int plane, pitch;
} acc2cuda_placement;

/* The origins of a field, and the elements from a cell to the next along z and y. */
typedef struct {
    const void *source;
    void *target;
    int plane, pitch;
} acc2cuda_field;

/* The fused kernel. After the fields come the placement of each stage, and the stages' arguments for each
 * round. */
typedef struct {
    acc2cuda_box core;  /* what it may read */
    acc2cuda_box inner; /* what it stores, less the holes */
    acc2cuda_box holes[ACC2CUDA_CHAIN_HOLES];
    int rounds;
    int chunk; /* the planes that a block stores; on one axis, the tiles */
    int stores_temporaries;
    void *workspace; /* null if it is not to reduce */
} acc2cuda_chain_pass;

/* The cells, in boxes that do not overlap, that one stage makes by its own code. */
enum { ACC2CUDA_ZONE_BOXES = 2 * ACC2CUDA_AXES + ACC2CUDA_CHAIN_HOLES };
typedef struct {
    acc2cuda_box boxes[ACC2CUDA_ZONE_BOXES];
    acc2cuda_placement placement;
    long low, high; /* of the index of one loop over the whole grid */
    void *workspace;
} acc2cuda_zone;

/* Rows of bytes to copy. */
typedef struct {
    const char *source;
    char *target;
    long width, pitch, plane;
    int rows, planes;
} acc2cuda_strips;

enum { ACC2CUDA_STRIPS_AT_ONCE = 32 };
typedef struct {
    acc2cuda_strips strips[ACC2CUDA_STRIPS_AT_ONCE];
} acc2cuda_copies;

#endif
