/* A kernel's variants as CUDA. */
#ifndef TARGETS_CUDA_LAUNCHERS_H
#define TARGETS_CUDA_LAUNCHERS_H

#include "transforms/program/kernel.h"

/* Defines its __global__ functions, and then its launcher. */
void emit_launcher(const Kernel *kernel);

#endif
