/* <complex.h> for device code. Branch cuts and signed zeros are C's; an infinite argument may give NaN where
 * C gives an infinity. The inverse functions use Kahan's forms, which lose no digits near zero. */
#ifndef ACC2CUDA_COMPLEX_MATH_CUH
#define ACC2CUDA_COMPLEX_MATH_CUH

#include "complex.cuh"

#include <math.h>

#define ACC2CUDA_FUNCTION(name)                                                                              \
    template <class T>                                                                                       \
    __device__ inline auto name(complex<T> z)

namespace acc2cuda
{
namespace libc
{
ACC2CUDA_FUNCTION(creal)
{
    return z.re;
}
ACC2CUDA_FUNCTION(cimag)
{
    return z.im;
}
ACC2CUDA_FUNCTION(conj)
{
    return ~z;
}
ACC2CUDA_FUNCTION(cabs)
{
    return T(hypot(z.re, z.im));
}
ACC2CUDA_FUNCTION(carg)
{
    return T(atan2(z.im, z.re));
}
ACC2CUDA_FUNCTION(times_i)
{
    return complex<T>(-z.im, z.re);
}
ACC2CUDA_FUNCTION(over_i)
{
    return complex<T>(z.im, -z.re);
}

ACC2CUDA_FUNCTION(cproj)
{
    return isinf(z.re) || isinf(z.im) ? complex<T>(T(INFINITY), copysign(T(0), z.im)) : z;
}

ACC2CUDA_FUNCTION(cexp)
{
    T size = exp(z.re);
    return z.im == 0 ? complex<T>(size, z.im) : complex<T>(size * cos(z.im), size * sin(z.im));
}

ACC2CUDA_FUNCTION(clog)
{
    T large = fmax(fabs(z.re), fabs(z.im));
    T small = fmin(fabs(z.re), fabs(z.im));
    bool is_near_one = large > T(0.5) && large < T(2);
    return complex<T>(is_near_one ? log1p((large - 1) * (large + 1) + small * small) / 2 : log(cabs(z)),
                      carg(z));
}

ACC2CUDA_FUNCTION(csqrt)
{
    if (isinf(z.im))
        return complex<T>(T(INFINITY), z.im);
    if (z.re == 0 && z.im == 0)
        return complex<T>(0, z.im);
    T root = sqrt(fabs(z.re) / 2 + cabs(z) / 2);
    T other = fabs(z.im) / (2 * root);
    return z.re >= 0 ? complex<T>(root, copysign(other, z.im)) : complex<T>(other, copysign(root, z.im));
}

template <class T>
__device__ inline complex<T> cpow(complex<T> base, complex<T> power)
{
    if (!base && power.re > 0)
        return complex<T>(0);
    return cexp(power * clog(base));
}

ACC2CUDA_FUNCTION(csinh)
{
    return complex<T>(sinh(z.re) * cos(z.im), z.im == 0 ? z.im : cosh(z.re) * sin(z.im));
}
ACC2CUDA_FUNCTION(ccosh)
{
    return complex<T>(cosh(z.re) * cos(z.im), z.im == 0 ? z.im : sinh(z.re) * sin(z.im));
}

ACC2CUDA_FUNCTION(ctanh)
{
    if (fabs(z.re) > 20)
        return complex<T>(copysign(T(1), z.re), 4 * sin(z.im) * cos(z.im) * exp(-2 * fabs(z.re)));
    T sine = sinh(z.re);
    T cosine = cos(z.im);
    return complex<T>(sine * cosh(z.re), sin(z.im) * cosine) / (sine * sine + cosine * cosine);
}

ACC2CUDA_FUNCTION(csin)
{
    return over_i(csinh(times_i(z)));
}
ACC2CUDA_FUNCTION(ccos)
{
    return ccosh(times_i(z));
}
ACC2CUDA_FUNCTION(ctan)
{
    return over_i(ctanh(times_i(z)));
}

ACC2CUDA_FUNCTION(casin)
{
    complex<T> a = csqrt(T(1) - z);
    complex<T> b = csqrt(T(1) + z);
    return complex<T>(atan2(z.re, a.re * b.re - a.im * b.im), asinh(a.re * b.im - a.im * b.re));
}

ACC2CUDA_FUNCTION(cacos)
{
    complex<T> a = csqrt(T(1) - z);
    complex<T> b = csqrt(T(1) + z);
    return complex<T>(2 * atan2(a.re, b.re), asinh(b.re * a.im - b.im * a.re));
}

ACC2CUDA_FUNCTION(cacosh)
{
    complex<T> a = csqrt(z - T(1));
    complex<T> b = csqrt(z + T(1));
    return complex<T>(asinh(a.re * b.re + a.im * b.im), 2 * atan2(a.im, b.re));
}

ACC2CUDA_FUNCTION(catanh)
{
    T x = fabs(z.re);
    T real = log1p(4 * x / ((1 - x) * (1 - x) + z.im * z.im)) / 4;
    return complex<T>(copysign(real, z.re), atan2(2 * z.im, (1 - x) * (1 + x) - z.im * z.im) / 2);
}

ACC2CUDA_FUNCTION(casinh)
{
    return over_i(casin(times_i(z)));
}
ACC2CUDA_FUNCTION(catan)
{
    return over_i(catanh(times_i(z)));
}
} // namespace libc
} // namespace acc2cuda

#undef ACC2CUDA_FUNCTION

#endif
