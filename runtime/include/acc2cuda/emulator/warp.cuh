/* CUDA's functions of several threads: barriers, shuffles and votes. */
#ifndef ACC2CUDA_EMULATOR_WARP_CUH
#define ACC2CUDA_EMULATOR_WARP_CUH

/* The caller's place tells one barrier from another, which finds threads that have diverged. */
#define ACC2CUDA_PLACE const char *file = __builtin_FILE(), int line = __builtin_LINE()

inline int __syncthreads_count(int predicate, ACC2CUDA_PLACE)
{
    return acc2cuda_emulator_barrier(0, 0, predicate, file, line);
}
inline void __syncthreads(ACC2CUDA_PLACE)
{
    __syncthreads_count(0, file, line);
}
inline int __syncthreads_or(int predicate, ACC2CUDA_PLACE)
{
    return __syncthreads_count(predicate, file, line) != 0;
}
inline int __syncthreads_and(int predicate, ACC2CUDA_PLACE)
{
    return __syncthreads_count(!predicate, file, line) == 0;
}
#undef ACC2CUDA_PLACE

/* Threads may reach these from different places. */
inline void __barrier_sync(unsigned id)
{
    acc2cuda_emulator_barrier((int)id, 0, 0, nullptr, 0);
}
inline void __barrier_sync_count(unsigned id, unsigned threads)
{
    acc2cuda_emulator_barrier((int)id, (int)threads, 0, nullptr, 0);
}

/* No convergence is promised, so none is given. */
inline unsigned __activemask()
{
    return 1u << acc2cuda_emulator_lane;
}
inline unsigned __ballot_sync(unsigned mask, int predicate)
{
    return acc2cuda_emulator_ballot(mask, predicate);
}
inline void __syncwarp(unsigned mask = ~0u)
{
    __ballot_sync(mask, 0);
}
inline int __any_sync(unsigned mask, int predicate)
{
    return __ballot_sync(mask, predicate) != 0;
}
inline int __all_sync(unsigned mask, int predicate)
{
    return __ballot_sync(mask, !predicate) == 0;
}

namespace acc2cuda::emulator
{
/* A source beyond the caller's part of the warp means the caller itself. */
template <class T>
inline T shuffle(unsigned mask, T value, unsigned source, int width, bool earlier_parts_too = false)
{
    static_assert(sizeof(T) <= sizeof(uint64_t), "a shuffle moves 8 bytes at most");
    unsigned first = acc2cuda_emulator_lane & -(unsigned)width;
    if (source >= first + (unsigned)width || (source < first && !earlier_parts_too))
        source = acc2cuda_emulator_lane;
    return bit_cast<T>(acc2cuda_emulator_shuffle(mask, bit_cast<uint64_t>(value), source));
}

template <class T, class Combine>
inline T reduce(unsigned mask, T value, Combine combine)
{
    uint64_t values[32];
    unsigned others = acc2cuda_emulator_gather(mask, bit_cast<uint64_t>(value), values) & ~__activemask();
    for (; others; others &= others - 1)
        value = (T)combine(value, bit_cast<T>(values[__builtin_ctz(others)]));
    return value;
}
} // namespace acc2cuda::emulator

/* `+value` promotes narrow types, as CUDA's overloads do. */
template <class T>
inline auto __shfl_sync(unsigned mask, T value, int source, int width = 32)
{
    unsigned within = (unsigned)width - 1;
    return acc2cuda::emulator::shuffle(
        mask, +value, (acc2cuda_emulator_lane & ~within) | ((unsigned)source & within), width);
}
template <class T>
inline auto __shfl_up_sync(unsigned mask, T value, unsigned distance, int width = 32)
{
    return acc2cuda::emulator::shuffle(mask, +value, acc2cuda_emulator_lane - distance % 32, width);
}
template <class T>
inline auto __shfl_down_sync(unsigned mask, T value, unsigned distance, int width = 32)
{
    return acc2cuda::emulator::shuffle(mask, +value, acc2cuda_emulator_lane + distance % 32, width);
}
template <class T>
inline auto __shfl_xor_sync(unsigned mask, T value, int flip, int width = 32)
{
    return acc2cuda::emulator::shuffle(mask, +value, acc2cuda_emulator_lane ^ (unsigned)flip % 32, width,
                                       true);
}

template <class T>
inline unsigned __match_any_sync(unsigned mask, T value)
{
    uint64_t values[32], mine = acc2cuda::emulator::bit_cast<uint64_t>(value);
    unsigned lanes = acc2cuda_emulator_gather(mask, mine, values);
    for (unsigned lane = 0; lane < 32; lane++)
        if ((lanes >> lane & 1) && values[lane] != mine)
            lanes ^= 1u << lane;
    return lanes;
}
template <class T>
inline unsigned __match_all_sync(unsigned mask, T value, int *all_equal)
{
    unsigned same = __match_any_sync(mask, value);
    *all_equal = same == __ballot_sync(mask, 1);
    return *all_equal ? mask : 0;
}

#define ACC2CUDA_REDUCE(name, T, result)                                                                     \
    inline T name(unsigned mask, T value)                                                                    \
    {                                                                                                        \
        return acc2cuda::emulator::reduce(mask, value, [](T a, T b) { return result; });                     \
    }
ACC2CUDA_REDUCE(__reduce_add_sync, int, (unsigned)a + (unsigned)b)
ACC2CUDA_REDUCE(__reduce_add_sync, unsigned, a + b)
ACC2CUDA_REDUCE(__reduce_min_sync, int, min(a, b))
ACC2CUDA_REDUCE(__reduce_min_sync, unsigned, min(a, b))
ACC2CUDA_REDUCE(__reduce_max_sync, int, max(a, b))
ACC2CUDA_REDUCE(__reduce_max_sync, unsigned, max(a, b))
ACC2CUDA_REDUCE(__reduce_and_sync, unsigned, (a & b))
ACC2CUDA_REDUCE(__reduce_or_sync, unsigned, a | b)
ACC2CUDA_REDUCE(__reduce_xor_sync, unsigned, a ^ b)
#undef ACC2CUDA_REDUCE

#endif
