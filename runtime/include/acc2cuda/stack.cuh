/* For recursion and alloca, whose stack ptxas cannot measure: raises it from CUDA's 1 KiB, and guards its
 * end.
 */
#ifndef ACC2CUDA_STACK_CUH
#define ACC2CUDA_STACK_CUH

#include "services.cuh"

namespace acc2cuda
{
namespace detail
{
/* For the next frame, and the library functions that it calls. */
enum { STACK_MARGIN = 1024 };

#ifdef ACC2CUDA_EMULATE
inline int stack_used()
{
    return acc2cuda_emulator_stack_used();
}
static const void *const find_stack_top = nullptr;
#else
__device__ inline unsigned stack_pointer()
{
    unsigned address;
    asm volatile("stacksave.u32 %0;" : "=r"(address));
    return address;
}
__device__ inline int stack_used()
{
    return (int)(__ldg(&services->stack_top) - stack_pointer());
}
static __global__ void find_stack_top()
{
    services->stack_top = stack_pointer();
}
#endif
} // namespace detail

/* Stops the kernel unless the stack has room for a call, and for `bytes` more. Returns `bytes`. */
__device__ inline size_t check_stack(const char *routine, size_t bytes = 0)
{
    int room = detail::services->given.stack_bytes - detail::STACK_MARGIN - detail::stack_used();
    if (room < 0 || bytes > (size_t)room)
        detail::stop(ACC2CUDA_STACK_IS_FULL, routine, bytes);
    return bytes;
}
} // namespace acc2cuda

__attribute__((constructor(ACC2CUDA_AFTER_LOADING))) static void acc2cuda_require_stack()
{
    acc2cuda_require(ACC2CUDA_NEEDS_STACK, &acc2cuda::detail::services,
                     (const void *)acc2cuda::detail::find_stack_top);
}

#endif
