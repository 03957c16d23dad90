// The operators of a reduction, for every arithmetic type of C. Each has an identity and a way to combine two
// partial results.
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

#define ACC2CUDA_OPERATOR(Name, start, combined)                                                             \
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
    }
ACC2CUDA_OPERATOR(Sum, 0, (typename Wrapping<T>::Type)a + (typename Wrapping<T>::Type)b);
ACC2CUDA_OPERATOR(Product, 1, (typename Wrapping<T>::Type)a *(typename Wrapping<T>::Type)b);
ACC2CUDA_OPERATOR(Max, Range<T>::lowest(), b > a ? b : a);
ACC2CUDA_OPERATOR(Min, Range<T>::highest(), b < a ? b : a);
ACC2CUDA_OPERATOR(BitAnd, -1, (a & b));
ACC2CUDA_OPERATOR(BitOr, 0, a | b);
ACC2CUDA_OPERATOR(BitXor, 0, a ^ b);
ACC2CUDA_OPERATOR(And, 1, (a && b) ? 1 : 0);
ACC2CUDA_OPERATOR(Or, 0, (a || b) ? 1 : 0);
#undef ACC2CUDA_OPERATOR

} // namespace acc2cuda

#endif
