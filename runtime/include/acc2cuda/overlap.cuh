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

// Of memory that the runtime does not know, only equal pointers are taken to do so.
inline bool share_allocation(acc2cuda_region *region, const volatile void *a, const volatile void *b)
{
    if (a == b)
        return a != nullptr;
    long a_begin = begin(region, a), b_begin = begin(region, b);
    return a_begin && b_begin && a_begin < end(region, b) && b_begin < end(region, a);
}

template <class A, class B>
inline bool ranges_meet(A *a, long a_first, long a_count, B *b, long b_first, long b_count)
{
    size_t a_begin = (size_t)a + a_first * sizeof(A), b_begin = (size_t)b + b_first * sizeof(B);
    return a_count > 0 && b_count > 0 && a_begin < b_begin + b_count * sizeof(B) &&
           b_begin < a_begin + a_count * sizeof(A);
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
