// The operators of a reduction, for every arithmetic type of C. Each has an identity, from which a share
// starts; a way to combine two shares; and a way to apply their total to the program's own value.
#ifndef ACC2CUDA_OPERATORS_CUH
#define ACC2CUDA_OPERATORS_CUH

#include <acc2cuda/runtime.cuh>

namespace acc2cuda
{

// The type that sums and products are formed in. A partial result may overflow where the total does not, so
// integers wrap.
template <class T>
struct Wrapping {
    using Type = T;
};
#define ACC2CUDA_WRAPS(Narrow, Wide)                                                                         \
    template <>                                                                                              \
    struct Wrapping<Narrow> {                                                                                \
        using Type = Wide;                                                                                   \
    }
ACC2CUDA_WRAPS(unsigned short, unsigned);
ACC2CUDA_WRAPS(bool, unsigned);
ACC2CUDA_WRAPS(int, unsigned);
ACC2CUDA_WRAPS(long, unsigned long);
ACC2CUDA_WRAPS(long long, unsigned long long);
#undef ACC2CUDA_WRAPS

// The ends of a type's range; the general case is an integer.
template <class T>
struct Range {
    static constexpr bool is_signed = T(-1) < T(1);
    __host__ __device__ static T highest()
    {
        return is_signed ? T(((T(1) << (8 * sizeof(T) - 2)) - 1) * 2 + 1) : T(-1);
    }
    __host__ __device__ static T lowest() { return is_signed ? T(-highest() - 1) : T(0); }
};
template <>
struct Range<bool> {
    __host__ __device__ static bool highest() { return true; }
    __host__ __device__ static bool lowest() { return false; }
};
template <>
struct Range<float> {
    __host__ __device__ static float highest() { return __builtin_huge_valf(); }
    __host__ __device__ static float lowest() { return -highest(); }
};
template <>
struct Range<double> {
    __host__ __device__ static double highest() { return __builtin_huge_val(); }
    __host__ __device__ static double lowest() { return -highest(); }
};

// Only -0.0 leaves every floating number as it is, -0.0 included.
template <class T>
__host__ __device__ inline T zero_of_sums()
{
    return T(-T(0));
}

// A NaN, where the type has one and the compiler has not been told that there are none.
template <class T>
__host__ __device__ inline T nan_or(T otherwise)
{
#if !__FINITE_MATH_ONLY__
    if constexpr (T(0.5) != T(0) && T(0.5) != T(1))
        return T(__builtin_nan(""));
    else
#endif
        return otherwise;
}

#define ACC2CUDA_APPLIED_OPERATOR(Name, start, combined, applied)                                            \
    struct Name {                                                                                            \
        template <class T>                                                                                   \
        __host__ __device__ static T identity()                                                              \
        {                                                                                                    \
            return T(start);                                                                                 \
        }                                                                                                    \
        template <class T>                                                                                   \
        __host__ __device__ static T combine(T a, T b)                                                       \
        {                                                                                                    \
            return T(combined);                                                                              \
        }                                                                                                    \
        template <class T>                                                                                   \
        __host__ __device__ static T apply(T a, T b)                                                         \
        {                                                                                                    \
            return T(applied);                                                                               \
        }                                                                                                    \
    }
#define ACC2CUDA_OPERATOR(Name, start, combined)                                                             \
    ACC2CUDA_APPLIED_OPERATOR(Name, start, combined, combine(a, b))

ACC2CUDA_OPERATOR(Sum, zero_of_sums<T>(), (typename Wrapping<T>::Type)a + (typename Wrapping<T>::Type)b);
ACC2CUDA_OPERATOR(Product, 1, (typename Wrapping<T>::Type)a *(typename Wrapping<T>::Type)b);
ACC2CUDA_OPERATOR(Max, Range<T>::lowest(), b > a ? b : a);
ACC2CUDA_OPERATOR(Min, Range<T>::highest(), b < a ? b : a);
ACC2CUDA_OPERATOR(BitAnd, -1, (a & b));
ACC2CUDA_OPERATOR(BitOr, 0, a | b);
ACC2CUDA_OPERATOR(BitXor, 0, a ^ b);
ACC2CUDA_OPERATOR(And, 1, (a && b) ? 1 : 0);
ACC2CUDA_OPERATOR(Or, 0, (a || b) ? 1 : 0);

// Max and Min pass over a NaN, but keep one that they start with, as `if (x > m) m = x` does. These are as
// fmax and fmin, which give NaN only when they have seen no number.
ACC2CUDA_OPERATOR(MaxOfNumbers, nan_or(Range<T>::lowest()), b > a || a != a ? b : a);
ACC2CUDA_OPERATOR(MinOfNumbers, nan_or(Range<T>::highest()), b < a || a != a ? b : a);
// Any NaN is the result.
ACC2CUDA_OPERATOR(MaxOrNan, Range<T>::lowest(), b > a || b != b ? b : a);
ACC2CUDA_OPERATOR(MinOrNan, Range<T>::highest(), b < a || b != b ? b : a);
// Any NaN but the one that the loop starts with, which `m = m > x ? m : x` loses at its first step.
ACC2CUDA_APPLIED_OPERATOR(MaxOrNewNan, Range<T>::lowest(), MaxOrNan::combine(a, b),
                          a != a && b != identity<T>() ? b : combine(a, b));
ACC2CUDA_APPLIED_OPERATOR(MinOrNewNan, Range<T>::highest(), MinOrNan::combine(a, b),
                          a != a && b != identity<T>() ? b : combine(a, b));

// An update with && gives 0 or 1, so a share that is still 2 has had none, and leaves the value alone.
ACC2CUDA_OPERATOR(All, 2, b == T(2) ? a : T(And::combine(a, b)));
// For ||, whose shares hold the negation.
ACC2CUDA_APPLIED_OPERATOR(None, 2, All::combine(a, b), b == T(2) ? a : T((a || !b) ? 1 : 0));
// For && and || over any other body, such as `if (x) found = 1`.
ACC2CUDA_OPERATOR(ClearedFlag, 1, b == T(1) || !a ? a : b);
ACC2CUDA_OPERATOR(RaisedFlag, 0, b ? b : a);
#undef ACC2CUDA_OPERATOR
#undef ACC2CUDA_APPLIED_OPERATOR

// For && and ||: the share of a thread that runs the whole loop, and so must skip all that `value` makes it
// skip.
template <class Op, class T>
__host__ __device__ inline T share_after(T value)
{
    T fresh = Op::template identity<T>(), decided = T(fresh ? 0 : 1);
    bool is_decided = !Op::apply(value, decided) == !value;
    return is_decided ? decided : fresh;
}

// The operator with which several totals are applied to one value. Only the first may lose a NaN.
template <class Op>
struct InAnyOrder {
    using Type = Op;
};
template <>
struct InAnyOrder<MaxOrNewNan> {
    using Type = MaxOrNan;
};
template <>
struct InAnyOrder<MinOrNewNan> {
    using Type = MinOrNan;
};

} // namespace acc2cuda

#endif
