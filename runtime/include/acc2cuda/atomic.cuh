/* Atomic operations on scalars of every C type, in global, shared or local memory. Each returns the value
 * that it found. Integers of 4 and 8 bytes and floating-point sums use one instruction; other values of up to
 * 8 bytes use compare-and-swap; complex numbers and 128-bit integers take a lock. */
#ifndef ACC2CUDA_ATOMIC_CUH
#define ACC2CUDA_ATOMIC_CUH

#include <acc2cuda/runtime.cuh>

namespace acc2cuda
{
namespace atomics
{

/* Keeps an operand out of template argument deduction, so that the target alone gives the type. */
template <typename T>
struct Operand {
    using Type = T;
};

template <int bytes>
struct WordOfSize;
template <>
struct WordOfSize<1> {
    using Type = unsigned char;
};
template <>
struct WordOfSize<2> {
    using Type = unsigned short;
};
template <>
struct WordOfSize<4> {
    using Type = unsigned;
};
template <>
struct WordOfSize<8> {
    using Type = unsigned long long;
};
template <typename T>
using Word = typename WordOfSize<sizeof(T)>::Type;

template <typename T>
inline constexpr bool fits_word = sizeof(T) <= 8 && alignof(T) == sizeof(T);
template <typename T>
inline constexpr bool fills_word = fits_word<T> && sizeof(T) >= 4;
template <typename T>
inline constexpr bool is_floating = false;
template <>
inline constexpr bool is_floating<float> = true;
template <>
inline constexpr bool is_floating<double> = true;

template <typename To, typename From>
__device__ __forceinline__ To with_bits_of(From from)
{
    To to;
    memcpy(&to, &from, sizeof to);
    return to;
}

/* Atomic instructions fault on a thread's own variables, which no other thread can see. */
__device__ __forceinline__ bool is_private(const volatile void *address)
{
    return __isLocal((const void *)address);
}

template <typename Bits>
__device__ __forceinline__ Bits compare_and_swap(Bits *address, Bits expected, Bits desired)
{
    return atomicCAS(address, expected, desired);
}

/* The hardware has none for one byte, so its neighbour goes along unchanged. */
__device__ __forceinline__ unsigned char compare_and_swap(unsigned char *address, unsigned char expected,
                                                          unsigned char desired)
{
    const unsigned odd = (size_t)address & 1, shift = 8 * odd;
    unsigned short *pair = (unsigned short *)(address - odd);
    for (unsigned short seen = (unsigned short)(expected << shift);;) {
        const unsigned short wanted = (unsigned short)((seen & ~(0xff << shift)) | desired << shift);
        const unsigned short found = atomicCAS(pair, seen, wanted);
        if (found == seen || (unsigned char)(found >> shift) != expected)
            return (unsigned char)(found >> shift);
        seen = found;
    }
}

__device__ inline unsigned *lock_for(const volatile void *address)
{
    static unsigned locks[251];
    return &locks[(size_t)address / 8 % 251];
}

template <typename T, typename Change>
__device__ T apply_under_lock(volatile T *target, Change change)
{
    constexpr int count = sizeof(T) / sizeof(unsigned);
    struct Words {
        unsigned word[count];
    } words;
    volatile unsigned *memory = (volatile unsigned *)target;
    unsigned *lock = lock_for(target);
    /* The work stands inside the loop, so that a warp whose lanes run in step cannot starve the holder. */
    for (;;) {
        if (atomicCAS(lock, 0u, 1u) != 0)
            continue;
        __threadfence();
        for (int i = 0; i < count; i++)
            words.word[i] = memory[i];
        const T old = with_bits_of<T>(words);
        words = with_bits_of<Words, T>(change(old));
        for (int i = 0; i < count; i++)
            memory[i] = words.word[i];
        __threadfence();
        atomicExch(lock, 0u);
        return old;
    }
}

} // namespace atomics

/* *target = change(*target) */
template <typename T, typename Change>
__device__ __forceinline__ T atomic_apply(volatile T *target, Change change)
{
    using namespace atomics;
    if (is_private(target)) {
        const T old = *(T *)target;
        *(T *)target = change(old);
        return old;
    }
    if constexpr (fits_word<T>) {
        /* Bits are compared, since a NaN differs from itself. */
        for (Word<T> seen = *(volatile Word<T> *)target;;) {
            const T old = with_bits_of<T>(seen);
            const Word<T> found =
                compare_and_swap((Word<T> *)target, seen, with_bits_of<Word<T>, T>(change(old)));
            if (found == seen)
                return old;
            seen = found;
        }
    } else {
        return apply_under_lock(target, change);
    }
}

template <typename T>
__device__ __forceinline__ T atomic_read(const volatile T *target)
{
    if constexpr (atomics::fits_word<T>)
        return *target;
    else
        return atomic_apply((volatile T *)target, [](T old) { return old; });
}

template <typename T>
__device__ __forceinline__ T atomic_exchange(volatile T *target, typename atomics::Operand<T>::Type value)
{
    using namespace atomics;
    if constexpr (fills_word<T>)
        if (!is_private(target))
            return with_bits_of<T>(atomicExch((Word<T> *)target, with_bits_of<Word<T>>(value)));
    return atomic_apply(target, [=](T) { return value; });
}

/* The rest take integers, and for sums also float and double. */

template <typename T>
__device__ __forceinline__ T atomic_add(volatile T *target, typename atomics::Operand<T>::Type value)
{
    using namespace atomics;
    if constexpr (is_floating<T>) {
        if (!is_private(target))
            return atomicAdd((T *)target, value);
        return atomic_apply(target, [=](T old) { return old + value; });
    } else {
        if constexpr (fills_word<T>)
            if (!is_private(target))
                return (T)atomicAdd((Word<T> *)target, (Word<T>)value);
        return atomic_apply(target, [=](T old) { return (T)((Word<T>)old + (Word<T>)value); });
    }
}

template <typename T>
__device__ __forceinline__ T atomic_subtract(volatile T *target, typename atomics::Operand<T>::Type value)
{
    if constexpr (atomics::is_floating<T>)
        return atomic_add(target, -value);
    else
        return atomic_add(target, (T)(0 - (atomics::Word<T>)value));
}

#define ACC2CUDA_ATOMIC_BITWISE(name, instruction, op)                                                       \
    template <typename T>                                                                                    \
    __device__ __forceinline__ T name(volatile T *target, typename atomics::Operand<T>::Type value)          \
    {                                                                                                        \
        if constexpr (atomics::fills_word<T>)                                                                \
            if (!atomics::is_private(target))                                                                \
                return (T)instruction((atomics::Word<T> *)target, (atomics::Word<T>)value);                  \
        return atomic_apply(target, [=](T old) { return (T)(old op value); });                               \
    }
ACC2CUDA_ATOMIC_BITWISE(atomic_and, atomicAnd, &)
ACC2CUDA_ATOMIC_BITWISE(atomic_or, atomicOr, |)
ACC2CUDA_ATOMIC_BITWISE(atomic_xor, atomicXor, ^)
#undef ACC2CUDA_ATOMIC_BITWISE

} // namespace acc2cuda

#endif
