/* Kernels that one block can run in turn with others, when they are launched on little data. */
#ifndef OPTIMISE_SMALL_KERNELS_H
#define OPTIMISE_SMALL_KERNELS_H

#include "runtime/include/acc2cuda/constants.h"
#include "transforms/analysis/values/loop.h"
#include "transforms/program/kernel.h"

typedef struct SmallForm {
    const Kernel *form;
    /* Its tightly nested parallel loops, the outermost first. */
    int count;
    LoopShape shapes[ACC2CUDA_SMALL_LOOPS];
    Expr *lengths[ACC2CUDA_SMALL_LOOPS]; /* the launcher's guesses */
    const Stmt *innermost;

    int kind; /* the target's number for it, from 1 */
} SmallForm;

#endif
