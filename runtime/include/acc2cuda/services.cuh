/* The device's side of services.h: finding the services, waiting, and stopping with a cause. */
#ifndef ACC2CUDA_SERVICES_CUH
#define ACC2CUDA_SERVICES_CUH

#include "runtime.cuh"
#include "services.h"

namespace acc2cuda
{
namespace detail
{
/* Each file has its own, which the library sets before the first launch. */
static __device__ acc2cuda_services *services;

/* A small number that, as a rule, no other running thread has. */
__device__ inline unsigned thread_slot()
{
#ifdef ACC2CUDA_EMULATE
    return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
#else
    unsigned multiprocessor, warp, lane;
    asm volatile("mov.u32 %0, %%smid; mov.u32 %1, %%warpid; mov.u32 %2, %%laneid;"
                 : "=r"(multiprocessor), "=r"(warp), "=r"(lane));
    return ((multiprocessor * 64 + warp) * 32 + lane) % ACC2CUDA_THREAD_SLOTS;
#endif
}

enum { LONGEST_PAUSE = 1000000 };

/* Lets other threads run, for at most LONGEST_PAUSE. */
__device__ inline void pause(unsigned long long nanoseconds)
{
#if defined __CUDA_ARCH__ && __CUDA_ARCH__ < 700
    for (long long start = clock64(); clock64() - start < min(nanoseconds, 1ULL * LONGEST_PAUSE);) {
    }
#else
    __nanosleep(nanoseconds < LONGEST_PAUSE ? (unsigned)nanoseconds : (unsigned)LONGEST_PAUSE);
#endif
}

template <class T>
__device__ inline T fresh(const T &shared)
{
    return *(const volatile T *)&shared;
}

/* The first thread to come here tells the host why, and ends the kernel. */
[[noreturn]] __device__ inline void stop(acc2cuda_failure failure, const char *name, size_t bytes)
{
    while (atomicExch(&services->is_stopping, 1))
        pause(LONGEST_PAUSE);
    volatile acc2cuda_mailbox *mailbox = services->given.mailbox;
#ifndef ACC2CUDA_EMULATE
#pragma unroll 1
#endif
    for (size_t i = 0; name[i] && i + 1 < sizeof mailbox->failed_name; i++)
        mailbox->failed_name[i] = name[i];
    mailbox->failed_bytes = bytes;
    mailbox->failure = failure;
    __threadfence_system();
    __trap();
    __builtin_unreachable();
}
} // namespace detail
} // namespace acc2cuda

/* Not `__noinline__`, which as a macro would break the C++ library's headers on the emulator. */
#define ACC2CUDA_OUT_OF_LINE static __device__ __attribute__((noinline, unused))

#endif
