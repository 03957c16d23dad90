// Lets a kernel start while the device is still finishing the one before it; see docs/runtime.md.
#ifndef ACC2CUDA_EARLY_CUH
#define ACC2CUDA_EARLY_CUH

#include <acc2cuda/runtime.cuh>

namespace acc2cuda
{

// The first statement of a kernel that launch_early takes. No kernel lets the next start before its own
// threads have ended: waiting blocks would crowd the multiprocessors unevenly, which can double a kernel's
// time.
__device__ __forceinline__ void await_earlier_kernels()
{
#if defined __CUDA_ARCH__ && __CUDA_ARCH__ >= 900
    unsigned long long time;
    asm volatile("griddepcontrol.wait; mov.u64 %0, %%clock64;" : "=l"(time)::"memory");
    // Loads of data that the kernel only reads may move above any barrier, but not above a way out.
    if (time == ~0ULL)
        __trap();
#endif
}

// It is static, since each file has targets of its own, and all must have the instruction.
static inline bool kernels_can_await()
{
#ifdef __CUDA_ARCH_LIST__
    constexpr int ascending[] = {__CUDA_ARCH_LIST__};
    return ascending[0] >= 900;
#else
    return false;
#endif
}
template <class... Parameters>
static inline void launch_early(acc2cuda_region *region, void (*kernel)(Parameters...), dim3 grid, dim3 block,
                                size_t shared_bytes, typename detail::Given<Parameters>::type... arguments)
{
    detail::launch<Parameters...>(region, kernels_can_await(), kernel, grid, block, shared_bytes,
                                  arguments...);
}

} // namespace acc2cuda

#endif
