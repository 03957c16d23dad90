/* CUDA's atomic functions, for the types that it has them for. Plain code will do, since an emulated thread
 * is interrupted only where it waits. */
#ifndef ACC2CUDA_EMULATOR_ATOMICS_CUH
#define ACC2CUDA_EMULATOR_ATOMICS_CUH

#define ACC2CUDA_ATOMIC_FORM(name, T, result, ...)                                                           \
    inline T name(T *address, __VA_ARGS__)                                                                   \
    {                                                                                                        \
        if ((uintptr_t)address % sizeof(T) != 0)                                                             \
            acc2cuda_emulator_trap("an atomic operation has a misaligned address");                          \
        acc2cuda_emulator_atomic(address, sizeof(T));                                                        \
        typedef T __attribute__((may_alias)) Cell;                                                           \
        T old = *(Cell *)address;                                                                            \
        *(Cell *)address = (T)(result);                                                                      \
        return old;                                                                                          \
    }
#define ACC2CUDA_ATOMIC_SCOPES(name, ...)                                                                    \
    ACC2CUDA_ATOMIC_FORM(name, __VA_ARGS__)                                                                  \
    ACC2CUDA_ATOMIC_FORM(name##_block, __VA_ARGS__)                                                          \
    ACC2CUDA_ATOMIC_FORM(name##_system, __VA_ARGS__)
#define ACC2CUDA_ATOMIC(name, T, result) ACC2CUDA_ATOMIC_SCOPES(name, T, result, T value)
#define ACC2CUDA_ATOMIC_CAS(T)                                                                               \
    ACC2CUDA_ATOMIC_SCOPES(atomicCAS, T, old == expected ? value : old, T expected, T value)
#define ACC2CUDA_ATOMIC_ORDER(T)                                                                             \
    ACC2CUDA_ATOMIC(atomicMin, T, value < old ? value : old)                                                 \
    ACC2CUDA_ATOMIC(atomicMax, T, value > old ? value : old)                                                 \
    ACC2CUDA_ATOMIC(atomicAnd, T, (old & value))                                                             \
    ACC2CUDA_ATOMIC(atomicOr, T, old | value)                                                                \
    ACC2CUDA_ATOMIC(atomicXor, T, old ^ value)
#define ACC2CUDA_ATOMIC_INTEGER(T)                                                                           \
    ACC2CUDA_ATOMIC(atomicAdd, T, (unsigned long long)old + (unsigned long long)value)                       \
    ACC2CUDA_ATOMIC(atomicExch, T, value)                                                                    \
    ACC2CUDA_ATOMIC_CAS(T)                                                                                   \
    ACC2CUDA_ATOMIC_ORDER(T)

ACC2CUDA_ATOMIC_INTEGER(int)
ACC2CUDA_ATOMIC_INTEGER(unsigned)
ACC2CUDA_ATOMIC_INTEGER(unsigned long long)
ACC2CUDA_ATOMIC_ORDER(long long)
ACC2CUDA_ATOMIC_CAS(unsigned short)
ACC2CUDA_ATOMIC(atomicSub, int, (unsigned)old - (unsigned)value)
ACC2CUDA_ATOMIC(atomicSub, unsigned, old - value)
ACC2CUDA_ATOMIC(atomicInc, unsigned, old >= value ? 0 : old + 1)
ACC2CUDA_ATOMIC(atomicDec, unsigned, old == 0 || old > value ? value : old - 1)
ACC2CUDA_ATOMIC(atomicAdd, float, old + value)
ACC2CUDA_ATOMIC(atomicAdd, double, old + value)
ACC2CUDA_ATOMIC(atomicExch, float, value)

#undef ACC2CUDA_ATOMIC_FORM
#undef ACC2CUDA_ATOMIC_SCOPES
#undef ACC2CUDA_ATOMIC
#undef ACC2CUDA_ATOMIC_CAS
#undef ACC2CUDA_ATOMIC_ORDER
#undef ACC2CUDA_ATOMIC_INTEGER

inline void __threadfence()
{
    acc2cuda_emulator_fence();
}
inline void __threadfence_block()
{
    __threadfence();
}
inline void __threadfence_system()
{
    __threadfence();
}
inline void __nanosleep(unsigned)
{
    acc2cuda_emulator_yield();
}

#endif
