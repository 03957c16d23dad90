/* The PTX behind matrix products, each with a form for older targets and a twin for the emulator. */
#ifndef ACC2CUDA_CONTRACTION_INSTRUCTIONS_CUH
#define ACC2CUDA_CONTRACTION_INSTRUCTIONS_CUH

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
#define ACC2CUDA_HAS_AMPERE_INSTRUCTIONS 1
#else
#define ACC2CUDA_HAS_AMPERE_INSTRUCTIONS 0
#endif

namespace acc2cuda
{
namespace contraction
{
template <class T, int count>
struct alignas(sizeof(T) * count) Pack {
    T element[count];
};

/* Starts to copy `count` elements from global to shared memory, or to write zeros without reading. */
template <int count, class T>
__device__ __forceinline__ void copy_async(T *to, const T *from, bool exists = true)
{
#if ACC2CUDA_HAS_AMPERE_INSTRUCTIONS
    constexpr int bytes = count * sizeof(T);
    unsigned place = (unsigned)__cvta_generic_to_shared(to);
    if (bytes == 16)
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(place), "l"(from),
                     "r"(exists ? bytes : 0));
    else
        asm volatile("cp.async.ca.shared.global [%0], [%1], %2, %3;" ::"r"(place), "l"(from), "n"(bytes),
                     "r"(exists ? bytes : 0));
#else
    *(Pack<T, count> *)to = exists ? *(const Pack<T, count> *)from : Pack<T, count>();
#endif
}

/* Closes a group of copies. */
__device__ __forceinline__ void commit_copies()
{
#if ACC2CUDA_HAS_AMPERE_INSTRUCTIONS
    asm volatile("cp.async.commit_group;" ::: "memory");
#endif
}

/* Waits until no more than the latest `pending` groups of this thread are unfinished. */
template <int pending>
__device__ __forceinline__ void await_copies()
{
#if ACC2CUDA_HAS_AMPERE_INSTRUCTIONS
    asm volatile("cp.async.wait_group %0;" ::"n"(pending) : "memory");
#endif
}

#if ACC2CUDA_HAS_AMPERE_INSTRUCTIONS || defined(ACC2CUDA_EMULATE)
constexpr bool has_tensor_cores = true;
#else
constexpr bool has_tensor_cores = false;
#endif

/* A warp adds a 16 x 4 by 4 x 8 product to its sums. With g = lane / 4 and t = lane % 4, a lane holds
 * a[g + 8h][t] in a[h], b[t][g] in b, and sum[g + 8h][2t + c] in sums[2h + c]. */
__device__ __forceinline__ void multiply_16x8x4(double (&sums)[4], const double (&a)[2], double b)
{
#if defined(ACC2CUDA_EMULATE)
    auto gather = [](double value, double(&values)[32]) {
        uint64_t bits, all[32];
        __builtin_memcpy(&bits, &value, sizeof bits);
        acc2cuda_emulator_gather(~0u, bits, all);
        __builtin_memcpy(values, all, sizeof all);
    };
    double left[2][32], right[32];
    gather(a[0], left[0]);
    gather(a[1], left[1]);
    gather(b, right);
    unsigned g = acc2cuda_emulator_lane / 4, t = acc2cuda_emulator_lane % 4;
    for (int sum = 0; sum < 4; sum++)
        for (int k = 0; k < 4; k++)
            sums[sum] += left[sum / 2][4 * g + k] * right[4 * (2 * t + sum % 2) + k];
#elif __CUDA_ARCH__ >= 900
    asm("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
        : "+d"(sums[0]), "+d"(sums[1]), "+d"(sums[2]), "+d"(sums[3])
        : "d"(a[0]), "d"(a[1]), "d"(b));
#elif __CUDA_ARCH__ >= 800
    for (int h = 0; h < 2; h++)
        asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
            : "+d"(sums[2 * h]), "+d"(sums[2 * h + 1])
            : "d"(a[h]), "d"(b));
#endif
}
} // namespace contraction
} // namespace acc2cuda

#endif
