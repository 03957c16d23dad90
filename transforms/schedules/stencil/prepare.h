/* Rewrites that bring a body's accesses to fixed offsets from the point. */
#ifndef STENCIL_PREPARE_H
#define STENCIL_PREPARE_H

#include "transforms/program/kernel.h"

/* A copy of the kernel, with a body that means the same. */
Kernel *kernel_prepared(const Kernel *kernel);

#endif
