/* For a launcher's test that two arrays are apart, where the subscripts of one are not known: the ends of the
 * whole device allocation that a pointer leads into. Memory that the runtime does not know has no ends. */
#ifndef ACC2CUDA_OVERLAP_CUH
#define ACC2CUDA_OVERLAP_CUH

#include <acc2cuda/abi.h>

namespace acc2cuda
{
namespace overlap
{

inline long begin(acc2cuda_region *region, const volatile void *device)
{
    size_t before, from;
    acc2cuda_device_extent(region, device, &before, &from);
    return from ? (long)device - (long)before : 0;
}

inline long end(acc2cuda_region *region, const volatile void *device)
{
    size_t before, from;
    acc2cuda_device_extent(region, device, &before, &from);
    return from ? (long)device + (long)from : __LONG_MAX__;
}

// Whether `count` elements, from the one numbered `first`, are known to exist.
inline bool holds(acc2cuda_region *region, const volatile void *device, long first, long count, size_t size)
{
    size_t before, from;
    acc2cuda_device_extent(region, (const void *)((size_t)device + (size_t)first * size), &before, &from);
    return count == 0 || from / size >= (size_t)count;
}

} // namespace overlap
} // namespace acc2cuda

#endif
