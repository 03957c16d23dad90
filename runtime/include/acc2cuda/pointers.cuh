/* Typed forms of the calls in abi.h for pointers that a kernel compares or changes. */
#ifndef ACC2CUDA_POINTERS_CUH
#define ACC2CUDA_POINTERS_CUH

#include <acc2cuda/abi.h>

namespace acc2cuda
{

template <class T>
inline T *device_beside(acc2cuda_region *region, T *host, const char *other_name, const volatile void *other)
{
    return (T *)acc2cuda_device_pointer_beside(region, host, other_name, other);
}

template <class T>
inline T *host_pointer(acc2cuda_region *region, T *device, const volatile void *earlier)
{
    return (T *)acc2cuda_host_pointer(region, device, earlier);
}

} // namespace acc2cuda

#endif
