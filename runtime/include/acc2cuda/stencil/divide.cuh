// Division by a number that is the same at every point, without the branch in CUDA's own, which would keep
// the cells of a fused kernel from overlapping their work.
//
// With the rounded reciprocal at hand, one correction gives the correctly rounded quotient (Brisebarre,
// Muller and Raina, IEEE Transactions on Computers 53(8), 2004). Only where the remainder underflows, for
// dividends below 1e-291 (1e-30 in float), may the last bit differ.
#ifndef ACC2CUDA_STENCIL_DIVIDE_CUH
#define ACC2CUDA_STENCIL_DIVIDE_CUH

#include <acc2cuda/runtime.cuh>

namespace acc2cuda::stencil
{

template <class T>
struct Divisor {
    T value, reciprocal;

    // A negative one would get the sign of a zero wrong.
    bool is_usable() const { return value > T(1e-30) && value < T(1e30); }
};

template <class T>
__host__ __device__ constexpr Divisor<T> divisor(T value)
{
    return {value, 1 / value};
}

__device__ __forceinline__ double multiply_add(double a, double b, double c)
{
    return __builtin_fma(a, b, c);
}

__device__ __forceinline__ float multiply_add(float a, float b, float c)
{
    return __builtin_fmaf(a, b, c);
}

template <class T>
__device__ __forceinline__ T divide(T dividend, Divisor<T> by)
{
    T estimate = dividend * by.reciprocal;
    T quotient = multiply_add(-multiply_add(by.value, estimate, -dividend), by.reciprocal, estimate);
    return quotient == quotient ? quotient : estimate; // an infinity has no remainder
}

} // namespace acc2cuda::stencil

#endif
