/* Kernels take a scalar or a member as a plain value when nothing in their file points to it. Another file
 * may, so the region makes sure. */
#ifndef ACC2CUDA_ALIASES_CUH
#define ACC2CUDA_ALIASES_CUH

#include <acc2cuda/abi.h>

namespace acc2cuda
{

template <class... Values>
inline void require_apart(acc2cuda_region *region, const char *pointer_name, const volatile void *pointer,
                          const char *values_name, const volatile Values &...values)
{
    (acc2cuda_require_apart(region, pointer_name, pointer, values_name, &values, sizeof values), ...);
}

} // namespace acc2cuda

#endif
