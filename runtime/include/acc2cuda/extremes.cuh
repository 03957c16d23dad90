// For bounds that are too long to be written twice, as `a < b ? a : b` would.
#ifndef ACC2CUDA_EXTREMES_CUH
#define ACC2CUDA_EXTREMES_CUH

#include <acc2cuda/runtime.cuh>

namespace acc2cuda::extremes
{

template <class A, class B>
__host__ __device__ inline auto least(A a, B b) -> decltype(a + b)
{
    return a < b ? a : b;
}

template <class A, class B>
__host__ __device__ inline auto greatest(A a, B b) -> decltype(a + b)
{
    return a < b ? b : a;
}

} // namespace acc2cuda::extremes

#endif
