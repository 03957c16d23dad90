/* CUDA's functions of one thread: loads with cache hints, casts, bit counts and arithmetic. */
#ifndef ACC2CUDA_EMULATOR_INTRINSICS_CUH
#define ACC2CUDA_EMULATOR_INTRINSICS_CUH

namespace acc2cuda::emulator
{
/* memcpy, because device code reads arrays through vector types. */
template <class T>
inline T load(const T *address)
{
    if ((uintptr_t)address % alignof(T) != 0)
        acc2cuda_emulator_trap("a load has a misaligned address");
    T value;
    __builtin_memcpy(&value, address, sizeof value);
    return value;
}

template <class T>
inline void store(T *address, const T &value)
{
    if ((uintptr_t)address % alignof(T) != 0)
        acc2cuda_emulator_trap("a store has a misaligned address");
    __builtin_memcpy(address, &value, sizeof value);
}

template <class To, class From>
inline To bit_cast(From from)
{
    To to{};
    __builtin_memcpy(&to, &from, sizeof to < sizeof from ? sizeof to : sizeof from);
    return to;
}
} // namespace acc2cuda::emulator

#define ACC2CUDA_LOAD(name)                                                                                  \
    template <class T>                                                                                       \
    inline T name(const T *address)                                                                          \
    {                                                                                                        \
        return acc2cuda::emulator::load(address);                                                            \
    }
#define ACC2CUDA_STORE(name)                                                                                 \
    template <class T, class Value>                                                                          \
    inline void name(T *address, Value value)                                                                \
    {                                                                                                        \
        acc2cuda::emulator::store<T>(address, value);                                                        \
    }
#define ACC2CUDA_DEFINE(Result, name, parameters, value)                                                     \
    inline Result name parameters                                                                            \
    {                                                                                                        \
        return value;                                                                                        \
    }
#define ACC2CUDA_CAST(To, name, From) ACC2CUDA_DEFINE(To, name, (From x), acc2cuda::emulator::bit_cast<To>(x))
#define ACC2CUDA_ORDER(T, A, B)                                                                              \
    ACC2CUDA_DEFINE(T, min, (A a, B b), (T)a < (T)b ? (T)a : (T)b)                                           \
    ACC2CUDA_DEFINE(T, max, (A a, B b), (T)a > (T)b ? (T)a : (T)b)
#define ACC2CUDA_INTEGER_ORDER(T)                                                                            \
    ACC2CUDA_ORDER(T, T, T)                                                                                  \
    ACC2CUDA_ORDER(unsigned T, unsigned T, unsigned T)                                                       \
    ACC2CUDA_ORDER(unsigned T, unsigned T, T)                                                                \
    ACC2CUDA_ORDER(unsigned T, T, unsigned T)
#define ACC2CUDA_REAL_ORDER(T, A, B)                                                                         \
    ACC2CUDA_DEFINE(T, min, (A a, B b), fmin((T)a, (T)b))                                                    \
    ACC2CUDA_DEFINE(T, max, (A a, B b), fmax((T)a, (T)b))

ACC2CUDA_LOAD(__ldg)
ACC2CUDA_LOAD(__ldca)
ACC2CUDA_LOAD(__ldcg)
ACC2CUDA_LOAD(__ldcs)
ACC2CUDA_LOAD(__ldcv)
ACC2CUDA_LOAD(__ldlu)
ACC2CUDA_STORE(__stcg)
ACC2CUDA_STORE(__stcs)
ACC2CUDA_STORE(__stwb)
ACC2CUDA_STORE(__stwt)

ACC2CUDA_CAST(int, __float_as_int, float)
ACC2CUDA_CAST(unsigned, __float_as_uint, float)
ACC2CUDA_CAST(float, __int_as_float, int)
ACC2CUDA_CAST(float, __uint_as_float, unsigned)
ACC2CUDA_CAST(long long, __double_as_longlong, double)
ACC2CUDA_CAST(double, __longlong_as_double, long long)
ACC2CUDA_DEFINE(int, __double2loint, (double x), (int)__double_as_longlong(x))
ACC2CUDA_DEFINE(int, __double2hiint, (double x), (int)(__double_as_longlong(x) >> 32))
ACC2CUDA_DEFINE(double, __hiloint2double, (int high, int low),
                __longlong_as_double((long long)((uint64_t)high << 32 | (unsigned)low)))

ACC2CUDA_INTEGER_ORDER(int)
ACC2CUDA_INTEGER_ORDER(long)
ACC2CUDA_INTEGER_ORDER(long long)
ACC2CUDA_REAL_ORDER(float, float, float)
ACC2CUDA_REAL_ORDER(double, double, double)
ACC2CUDA_REAL_ORDER(double, float, double)
ACC2CUDA_REAL_ORDER(double, double, float)

ACC2CUDA_DEFINE(int, __popc, (unsigned x), __builtin_popcount(x))
ACC2CUDA_DEFINE(int, __popcll, (unsigned long long x), __builtin_popcountll(x))
ACC2CUDA_DEFINE(int, __ffs, (int x), __builtin_ffs(x))
ACC2CUDA_DEFINE(int, __ffsll, (long long x), __builtin_ffsll(x))
ACC2CUDA_DEFINE(int, __clz, (int x), x ? __builtin_clz((unsigned)x) : 32)
ACC2CUDA_DEFINE(int, __clzll, (long long x), x ? __builtin_clzll((unsigned long long)x) : 64)
ACC2CUDA_DEFINE(int, __mulhi, (int a, int b), (int)(((long long)a * b) >> 32))
ACC2CUDA_DEFINE(unsigned, __umulhi, (unsigned a, unsigned b), (unsigned)(((uint64_t)a * b) >> 32))
ACC2CUDA_DEFINE(unsigned long long, __umul64hi, (unsigned long long a, unsigned long long b),
                (unsigned long long)(((__uint128_t)a * b) >> 64))
ACC2CUDA_DEFINE(unsigned, __funnelshift_r, (unsigned low, unsigned high, unsigned shift),
                (unsigned)(((uint64_t)high << 32 | low) >> shift % 32))

ACC2CUDA_DEFINE(float, __fadd_rn, (float a, float b), a + b)
ACC2CUDA_DEFINE(float, __fsub_rn, (float a, float b), a - b)
ACC2CUDA_DEFINE(float, __fmul_rn, (float a, float b), (a * b))
ACC2CUDA_DEFINE(float, __fmaf_rn, (float a, float b, float c), fmaf(a, b, c))
ACC2CUDA_DEFINE(double, __dadd_rn, (double a, double b), a + b)
ACC2CUDA_DEFINE(double, __dsub_rn, (double a, double b), a - b)
ACC2CUDA_DEFINE(double, __dmul_rn, (double a, double b), (a * b))
ACC2CUDA_DEFINE(double, __fma_rn, (double a, double b, double c), fma(a, b, c))
ACC2CUDA_DEFINE(float, rsqrtf, (float x), 1 / sqrtf(x))
ACC2CUDA_DEFINE(double, rsqrt, (double x), 1 / sqrt(x))

#undef ACC2CUDA_LOAD
#undef ACC2CUDA_STORE
#undef ACC2CUDA_DEFINE
#undef ACC2CUDA_CAST
#undef ACC2CUDA_ORDER
#undef ACC2CUDA_INTEGER_ORDER
#undef ACC2CUDA_REAL_ORDER

#endif
