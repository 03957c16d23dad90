/* C's complex types, for host and device alike. The layout and the way that they are passed are C's, and the
 * arithmetic follows Annex G: a product or quotient with an infinite operand is not left as NaN. */
#ifndef ACC2CUDA_COMPLEX_CUH
#define ACC2CUDA_COMPLEX_CUH

#define ACC2CUDA_BOTH __host__ __device__ constexpr

namespace acc2cuda
{
/* A namespace of its own, so that a call with a complex argument finds no function of the runtime. */
namespace c99
{
template <class T>
struct complex;
}
using c99::complex;

namespace detail
{
template <class T>
struct ComplexArithmetic {
    using Number = complex<T>;
    static constexpr bool is_integer = T(0.5f) == T(0);

    ACC2CUDA_BOTH static bool is_nan(T x) { return x != x; }
    ACC2CUDA_BOTH static T magnitude(T x) { return x < 0 ? -x : x; }
    ACC2CUDA_BOTH static T infinity() { return is_integer ? T(0) : T(__builtin_huge_valf()); }
    ACC2CUDA_BOTH static bool is_infinite(T x) { return !is_integer && magnitude(x) == infinity(); }
    ACC2CUDA_BOTH static bool is_infinite(Number z) { return is_infinite(z.re) || is_infinite(z.im); }
    ACC2CUDA_BOTH static bool is_finite(Number z)
    {
        return !is_infinite(z) && !is_nan(z.re) && !is_nan(z.im);
    }

    /* An infinite number as its direction; any other with zeros for NaNs. */
    ACC2CUDA_BOTH static T direction(T x, Number z)
    {
        if (is_infinite(z))
            return is_infinite(x) ? (x < 0 ? T(-1) : T(1)) : T(0);
        return is_nan(x) ? T(0) : x;
    }
    ACC2CUDA_BOTH static Number direction(Number z) { return Number(direction(z.re, z), direction(z.im, z)); }

    ACC2CUDA_BOTH static Number plain_product(Number a, Number b)
    {
        return Number(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);
    }

    ACC2CUDA_BOTH static Number product(Number a, Number b)
    {
        Number z = plain_product(a, b);
        if (is_nan(z.re) && is_nan(z.im) && (is_infinite(a) || is_infinite(b)))
            return plain_product(direction(a), direction(b)) * infinity();
        return z;
    }

    /* Smith's method, which does not overflow on the way. */
    ACC2CUDA_BOTH static Number plain_quotient(Number a, Number b)
    {
        if (is_integer)
            return plain_product(a, ~b) / T(b.re * b.re + b.im * b.im);
        if (magnitude(b.re) < magnitude(b.im)) {
            T ratio = b.re / b.im;
            return Number(a.re * ratio + a.im, a.im * ratio - a.re) / T(b.re * ratio + b.im);
        }
        T ratio = b.im / b.re;
        return Number(a.im * ratio + a.re, a.im - a.re * ratio) / T(b.im * ratio + b.re);
    }

    ACC2CUDA_BOTH static Number quotient(Number a, Number b)
    {
        Number z = plain_quotient(a, b);
        if (!is_nan(z.re) || !is_nan(z.im))
            return z;
        if (b.re == 0 && b.im == 0)
            return a * T(T(1) / b.re);
        if (is_infinite(a) && is_finite(b))
            return plain_product(direction(a), ~b) * infinity();
        if (is_infinite(b) && is_finite(a))
            return plain_product(a, ~direction(b)) * T(0);
        return z;
    }
};
} // namespace detail

template <class T>
struct c99::complex {
    T re, im;

    complex() = default;
    ACC2CUDA_BOTH complex(T re, T im = 0) : re(re), im(im) {}
    template <class U>
    ACC2CUDA_BOTH explicit complex(complex<U> z) : re((T)z.re), im((T)z.im)
    {
    }
    ACC2CUDA_BOTH explicit operator bool() const { return re != 0 || im != 0; }

    friend ACC2CUDA_BOTH complex operator+(complex z) { return z; }
    friend ACC2CUDA_BOTH complex operator-(complex z) { return complex(-z.re, -z.im); }
    friend ACC2CUDA_BOTH complex operator~(complex z) { return complex(z.re, -z.im); }
    friend ACC2CUDA_BOTH bool operator==(complex a, complex b) { return a.re == b.re && a.im == b.im; }
    friend ACC2CUDA_BOTH bool operator!=(complex a, complex b) { return !(a == b); }

    friend ACC2CUDA_BOTH complex operator+(complex a, complex b) { return complex(a.re + b.re, a.im + b.im); }
    friend ACC2CUDA_BOTH complex operator+(complex a, T b) { return complex(a.re + b, a.im); }
    friend ACC2CUDA_BOTH complex operator+(T a, complex b) { return complex(a + b.re, b.im); }
    friend ACC2CUDA_BOTH complex operator-(complex a, complex b) { return complex(a.re - b.re, a.im - b.im); }
    friend ACC2CUDA_BOTH complex operator-(complex a, T b) { return complex(a.re - b, a.im); }
    friend ACC2CUDA_BOTH complex operator-(T a, complex b) { return complex(a - b.re, -b.im); }
    friend ACC2CUDA_BOTH complex operator*(complex a, complex b) { return Arithmetic::product(a, b); }
    friend ACC2CUDA_BOTH complex operator*(complex a, T b) { return complex(a.re * b, a.im * b); }
    friend ACC2CUDA_BOTH complex operator*(T a, complex b) { return complex(a * b.re, a * b.im); }
    friend ACC2CUDA_BOTH complex operator/(complex a, complex b) { return Arithmetic::quotient(a, b); }
    friend ACC2CUDA_BOTH complex operator/(complex a, T b) { return complex(a.re / b, a.im / b); }
    friend ACC2CUDA_BOTH complex operator/(T a, complex b) { return complex(a) / b; }

#define ACC2CUDA_COMPLEX_UPDATE(op)                                                                          \
    ACC2CUDA_BOTH complex &operator op##=(complex b)                                                         \
    {                                                                                                        \
        return *this = *this op b;                                                                           \
    }                                                                                                        \
    ACC2CUDA_BOTH complex &operator op##=(T b)                                                               \
    {                                                                                                        \
        return *this = *this op b;                                                                           \
    }
    ACC2CUDA_COMPLEX_UPDATE(+)
    ACC2CUDA_COMPLEX_UPDATE(-)
    ACC2CUDA_COMPLEX_UPDATE(*)
    ACC2CUDA_COMPLEX_UPDATE(/)
#undef ACC2CUDA_COMPLEX_UPDATE

    using Arithmetic = detail::ComplexArithmetic<T>;
};

#ifdef _OPENMP
namespace c99
{
#pragma omp declare reduction(+ : complex<float>, complex<double> : omp_out += omp_in)                       \
                                                      initializer(omp_priv = 0)
#pragma omp declare reduction(- : complex<float>, complex<double> : omp_out += omp_in)                       \
                                                      initializer(omp_priv = 0)
#pragma omp declare reduction(* : complex<float>, complex<double> : omp_out *= omp_in)                       \
                                                      initializer(omp_priv = 1)
} // namespace c99
#endif

/* A function returns `long double _Complex` in registers of its own, so that type keeps its native form. */
typedef __complex__ long double native_complex;

template <class T = long double>
inline complex<T> from_native(native_complex z)
{
    return complex<T>(__real__ z, __imag__ z);
}

template <class T>
inline native_complex to_native(complex<T> z)
{
    native_complex native = {z.re, z.im};
    return native;
}
} // namespace acc2cuda

#undef ACC2CUDA_BOTH

#endif
