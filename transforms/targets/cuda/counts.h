/* The trip counts that a launcher's variants and guards have in common. */
#ifndef TARGETS_CUDA_COUNTS_H
#define TARGETS_CUDA_COUNTS_H

#include "transforms/program/kernel.h"

/* `code` launches the kernel's variants. Returns it with each count worked out once, at its start. */
Stmt *with_shared_counts(const Kernel *kernel, Stmt *code);

#endif
