/* CUDA's language extensions for an ordinary C++ compiler. docs/emulator.md says what is checked. */
#ifndef ACC2CUDA_EMULATOR_CUDA_CUH
#define ACC2CUDA_EMULATOR_CUDA_CUH

/* nvcc includes these in every file. */
#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "machine.h"

#define __global__
#define __device__
#define __host__
#define __constant__
#define __grid_constant__
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __maxnreg__(count)
#define __align__(bytes) __attribute__((aligned(bytes)))
/* Blocks run one after another, and a block's threads are fibers of one host thread. */
#define __shared__ thread_local

#ifndef __clang__
#define __builtin_assume(condition) ((condition) ? (void)0 : acc2cuda_emulator_trap("an assumption is false"))
#endif

#include "vectors.cuh"

/* Aliases by symbol, and not macros, so that a program may use these names for its own variables. */
extern uint3 threadIdx __asm__("acc2cuda_emulator_thread");
extern uint3 blockIdx __asm__("acc2cuda_emulator_block");
extern dim3 blockDim __asm__("acc2cuda_emulator_block_size");
extern dim3 gridDim __asm__("acc2cuda_emulator_grid_size");
constexpr int warpSize = 32;

[[noreturn]] inline void __trap()
{
    acc2cuda_emulator_trap("the kernel trapped");
}

inline unsigned __isLocal(const void *address)
{
    return (unsigned)acc2cuda_emulator_is_local(address);
}

#include "accesses.cuh"
#include "atomics.cuh"
#include "intrinsics.cuh"
#include "warp.cuh"

#endif
