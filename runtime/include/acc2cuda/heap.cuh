/* For a file whose device code calls malloc: raises CUDA's heap from its 8 MiB. */
#ifndef ACC2CUDA_HEAP_CUH
#define ACC2CUDA_HEAP_CUH

#include "constants.h"
#include "device_libc.cuh"
#include "services.h"

__attribute__((constructor(ACC2CUDA_AFTER_LOADING))) static void acc2cuda_require_heap()
{
    acc2cuda_require(ACC2CUDA_NEEDS_HEAP, nullptr, nullptr);
}

#endif
