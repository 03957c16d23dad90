/* The small forms of kernels, and the file's one kernel that runs them in turn. */
#ifndef TARGETS_CUDA_SMALL_KERNELS_H
#define TARGETS_CUDA_SMALL_KERNELS_H

#include "transforms/optimise/small_kernels.h"

/* What a launcher says just before the launch that the form can stand for. */
Stmt *offer_small_form(SmallForm *small);
/* After all the launchers. */
void define_small_kernels(struct Program *program);

#endif
