// The typed forms of small.h: one block takes a run of small kernels, with a barrier after each.
#ifndef ACC2CUDA_SMALL_CUH
#define ACC2CUDA_SMALL_CUH

#include <acc2cuda/early.cuh>
#include <acc2cuda/small.h>
#include <acc2cuda/words.cuh>

namespace acc2cuda::small
{

constexpr int THREADS = 1 << ACC2CUDA_SMALL_THREAD_BITS;

template <auto RUNNER, bool IS_EARLY, class... T>
static inline void offer(acc2cuda_region *region, int kind, long inner, long middle, long outer,
                         const T &...arguments)
{
    acc2cuda_word words[(1 + ... + chain::words_in(sizeof(T)))] = {};
    long counts[] = {inner, middle, outer};
    acc2cuda_offer_small(region, chain::entry<RUNNER>(), IS_EARLY && kernels_can_await(), kind, counts, words,
                         chain::pack(words, arguments...));
}

// One kernel of the run, and this thread's share of its loops, which are numbered from the innermost.
struct Turn {
    acc2cuda_small_launch launch;
    const acc2cuda_word *arguments;

    __device__ __forceinline__ unsigned stride(int loop) const { return 1U << launch.bits[loop]; }
    __device__ __forceinline__ unsigned first(int loop) const
    {
        unsigned below = (loop > 0 ? launch.bits[0] : 0) + (loop > 1 ? launch.bits[1] : 0);
        return threadIdx.x >> below & (stride(loop) - 1);
    }
};

template <class Body>
__device__ __forceinline__ void each_turn(const acc2cuda_small_run &run, bool awaits, Body body)
{
    // Read one after another, the parameter's lines would each be a miss of the constant cache.
    __shared__ acc2cuda_word words[ACC2CUDA_SMALL_RUN_WORDS];
    if (threadIdx.x < run.count)
        words[threadIdx.x] = run.words[threadIdx.x];
    if (awaits)
        await_earlier_kernels();
#pragma unroll 1
    for (unsigned at = 0; at < run.count;) {
        __syncthreads();
        Turn turn = {chain::argument<acc2cuda_small_launch>(words, at), words + at + 1};
        if (threadIdx.x >> (turn.launch.bits[0] + turn.launch.bits[1] + turn.launch.bits[2]) == 0)
            body(turn);
        at += 1 + turn.launch.words;
    }
}

} // namespace acc2cuda::small

#endif
