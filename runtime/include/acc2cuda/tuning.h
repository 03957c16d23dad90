/* Lets the runtime choose the shape of a launch by timing it; see docs/tuning.md. */
#ifndef ACC2CUDA_TUNING_H
#define ACC2CUDA_TUNING_H

#include <acc2cuda/abi.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A block's threads, and how many rows, tiles or planes it takes one after the other. */
typedef struct {
    int x, y, z, turns;
} acc2cuda_shape;

static inline int acc2cuda_shapes_agree(acc2cuda_shape a, acc2cuda_shape b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z && a.turns == b.turns;
}

enum { ACC2CUDA_MOST_SHAPES = 16, ACC2CUDA_SIZE_PARTS = 4 };

typedef struct acc2cuda_choice {
    const char *kernel; /* a literal */
    long size[ACC2CUDA_SIZE_PARTS];
    acc2cuda_shape usual;
    /* Lists fewer than ACC2CUDA_MOST_SHAPES, starting with one that is slow on purpose, and returns how many.
     * They may repeat. Each must give the same bits as the usual one, so each iteration must run through the
     * same copy of the loop's body: nvcc may fuse other multiplies with adds in another. */
    int (*list)(const struct acc2cuda_choice *choice, acc2cuda_shape *shapes);
    const void *context;
    int line; /* tells the kernel from others of that name; 0 if there are none */
} acc2cuda_choice;

/* While this is 0, every launch has its usual shape, and need not ask. */
extern int acc2cuda_tunes;
/* The shape for the region's next launch. */
acc2cuda_shape acc2cuda_choose_shape(acc2cuda_region *region, const acc2cuda_choice *choice);

#ifdef __cplusplus
}
#endif

#endif
