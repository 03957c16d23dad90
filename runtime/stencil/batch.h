/* The steps and copies that a thread holds back. They all work on the interiors of a few disjoint arrays of
 * one geometry, and read nothing else that any of them writes. */
#ifndef RUNTIME_STENCIL_BATCH_H
#define RUNTIME_STENCIL_BATCH_H

#include "model.h"

enum {
    BATCH_ARRAYS = 4,
    BATCH_SWEEPS = 3 * ACC2CUDA_STENCIL_DEPTH + 1,
    BATCH_OPERATIONS = 3 * BATCH_SWEEPS, /* a sweep may have two copies after it */
};

typedef struct {
    bool is_sweep; /* or else a copy */
    void *target, *source, *previous;
    acc2cuda_step_call call; /* of a sweep */
} Operation;

/* A copy of more than the interior. Once it has run, the rest of its target equals the rest of its source. */
typedef struct {
    acc2cuda_grid grid;
    void *target, *source;
} WideCopy;

typedef struct {
    acc2cuda_step step; /* the latest */
    void *arrays[BATCH_ARRAYS];
    int array_count;
    WideCopy settled[2];
    int settled_count;

    /* Either the steps have been launched, and at most a copy back is held... */
    bool alternates;
    bool is_exchanged; /* the source and the target have changed places, rims included */
    bool owes_copy;

    /* ...or they are held. Sweep s takes level s to level s + 1; the first operation is a sweep. */
    acc2cuda_fused kernel;
    Layout layout;
    int count;
    Operation operations[BATCH_OPERATIONS];
} Batch;

enum { NO_LEVEL = -2 };
/* The level in an array's interior after the first `count` operations. */
int acc2cuda_level_in(const Batch *batch, int count, const void *array);
int acc2cuda_sweeps_in(const Batch *batch, int count);

/* Launches every operation, fused where that is faster. */
void acc2cuda_launch_all(acc2cuda_region *region, Batch *batch);
/* Launches the oldest, if enough follow them for a good ending whatever comes next. */
void acc2cuda_launch_surplus(acc2cuda_region *region, Batch *batch);

#endif
