// Finds the iteration that a serial loop would have chosen, as for the place of a maximum. Each thread runs
// its own iterations in order and notes the number of the last that it chose. The threads' choices are then
// compared by key and number, which gives the same in any order.
#ifndef ACC2CUDA_CHOICES_CUH
#define ACC2CUDA_CHOICES_CUH

#include <acc2cuda/reduce.cuh>

namespace acc2cuda
{

// The values of several variables, as one.
template <class First, class... Rest>
struct Values {
    First first;
    Values<Rest...> rest;

    __device__ void read(const First &variable, const Rest &...others)
    {
        first = variable;
        rest.read(others...);
    }
    __device__ void write(First &variable, Rest &...others) const
    {
        variable = first;
        rest.write(others...);
    }
};
template <class Only>
struct Values<Only> {
    Only first;

    __device__ void read(const Only &variable) { first = variable; }
    __device__ void write(Only &variable) const { variable = first; }
};

// Each of these compares Values that start with the iteration's number, which is negative for none.
struct Latest {
    template <class V>
    __device__ static V combine(V a, V b)
    {
        return b.first > a.first ? b : a;
    }
};

// The key follows the number. It is no NaN, since no comparison chooses one.
template <bool WANTS_GREATEST, bool WANTS_LAST>
struct Extreme {
    template <class V>
    __device__ static V combine(V a, V b)
    {
        if (a.first < 0 || b.first < 0)
            return a.first < 0 ? b : a;
        if (a.rest.first == b.rest.first)
            return (b.first > a.first) == WANTS_LAST ? b : a;
        return (b.rest.first > a.rest.first) == WANTS_GREATEST ? b : a;
    }
};
using FirstGreatest = Extreme<true, false>;
using LastGreatest = Extreme<true, true>;
using FirstLeast = Extreme<false, false>;
using LastLeast = Extreme<false, true>;

// A plain reduction beside the choices.
template <class Op>
struct Reduced {
    template <class V>
    __device__ static V combine(V a, V b)
    {
        a.first = Op::combine(a.first, b.first);
        return a;
    }
};

// Variables that are combined together.
template <class Op, class V, class Write>
struct Gathered {
    V own;
    Write write;

    // Each of these steps `partials` on to the next one's.
    __device__ void publish(char *&partials) const
    {
        V of_block = reduce_block<Op>(own);
        if (threadIdx.x == 0)
            ((V *)partials)[blockIdx.x] = of_block;
        partials += bytes(gridDim.x);
    }

    __device__ void collect(char *&partials, unsigned blocks) const
    {
        const V *of_blocks = (const V *)partials;
        V value = threadIdx.x < blocks ? of_blocks[threadIdx.x] : own;
#pragma unroll 4
        for (unsigned block = threadIdx.x + blockDim.x; block < blocks; block += blockDim.x)
            value = Op::combine(value, of_blocks[block]);
        write(reduce_first_threads(value, blocks < blockDim.x ? blocks : blockDim.x));
        partials += bytes(blocks);
    }

    __device__ static size_t bytes(unsigned blocks)
    {
        return (size_t)blocks * ((sizeof(V) + 7) / 8 * 8);
    }

    // In the first thread. These values have no identity for the others to bring.
    __device__ static V reduce_first_threads(V value, unsigned count)
    {
        return reduce_block<IfPresent>(Optional{value, threadIdx.x < count}).value;
    }
    struct Optional {
        V value;
        bool is_present;
    };
    struct IfPresent {
        __device__ static Optional combine(Optional a, Optional b)
        {
            return b.is_present ? Optional{Op::combine(a.value, b.value), true} : a;
        }
    };
};

template <class Op, class... T>
__device__ inline auto gathered(T &...variables)
{
    Values<T...> own = {};
    own.read(variables...);
    auto write = [&](const Values<T...> &total) { total.write(variables...); };
    return Gathered<Op, Values<T...>, decltype(write)>{own, write};
}

// What `gather` needs for that many variables in all, none larger than 8 bytes.
inline void *gathering_workspace(acc2cuda_region *region, unsigned blocks, int variables)
{
    return acc2cuda_workspace(region, ACC2CUDA_WORKSPACE_HEADER + (size_t)blocks * 8 * variables);
}

// Leaves the whole grid's results in the variables of one thread, which then calls `finish`. Every thread of
// a grid of one dimension calls this, once.
template <class Finish, class... Parts>
__device__ __forceinline__ void gather(void *workspace, Finish finish, Parts... parts)
{
    __shared__ bool is_last;
    unsigned *finished = (unsigned *)workspace;
    char *partials = (char *)workspace + ACC2CUDA_WORKSPACE_HEADER;
    (parts.publish(partials), ...);
    if (threadIdx.x == 0) {
        __threadfence();
        is_last = atomicAdd(finished, 1U) == gridDim.x - 1;
        if (is_last) {
            *finished = 0;
            __threadfence();
        }
    }
    __syncthreads();
    if (!is_last)
        return;
    partials = (char *)workspace + ACC2CUDA_WORKSPACE_HEADER;
    (parts.collect(partials, gridDim.x), ...);
    if (threadIdx.x == 0)
        finish();
}

// ---- A loop with no running values

// No more than the device runs at once.
template <int ROUNDS, class... Parameters>
inline unsigned choosing_blocks(acc2cuda_region *region, void (*kernel)(Parameters...), long count)
{
    long tiles = (count + ACC2CUDA_BLOCK_THREADS * ROUNDS - 1) / (ACC2CUDA_BLOCK_THREADS * ROUNDS);
    long resident = resident_blocks(region, kernel, ACC2CUDA_BLOCK_THREADS, 0);
    return (unsigned)(resident > 0 && resident < tiles ? resident : tiles);
}

// Calls `body` with the numbers of this thread's iterations, in rising order.
template <int ROUNDS, class Count, class Body>
__device__ __forceinline__ void in_rising_order(Count count, Body body)
{
    constexpr int THREADS = ACC2CUDA_BLOCK_THREADS, TILE = THREADS * ROUNDS;
    long of_tile = (long)blockIdx.x * TILE;
    for (; of_tile + TILE <= count; of_tile += (long)gridDim.x * TILE) {
        Count first = (Count)of_tile + (int)threadIdx.x;
#pragma unroll
        for (int round = 0; round < ROUNDS; round++)
            body(first + THREADS * round);
    }
#pragma unroll 1
    for (long number = of_tile + threadIdx.x; number < count; number += THREADS)
        body((Count)number);
}

} // namespace acc2cuda

#endif
