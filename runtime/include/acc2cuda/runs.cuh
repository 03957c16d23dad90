// A run is WIDTH iterations that one thread takes together, so that it has more bytes in flight. Where all
// its arrays are aligned they are neighbours, and each array takes one wide access. Elsewhere they lie a
// block's width apart, which keeps the narrow accesses coalesced.
#ifndef ACC2CUDA_RUNS_CUH
#define ACC2CUDA_RUNS_CUH

#include <acc2cuda/grid.cuh>

namespace acc2cuda
{

template <class T, int WIDTH>
struct alignas(sizeof(T) * WIDTH < 16 ? sizeof(T) * WIDTH : 16) Pack {
    T at[WIDTH];
};

template <int WIDTH, class Count>
struct Run {
    Count first, count;
    unsigned gap;
    bool is_aligned;

    // Takes the addresses of iteration at(0). The threads of a row of the block all come to the same answer.
    template <class... T>
    __device__ void align(const T *...addresses)
    {
        is_aligned = (((size_t)addresses % alignof(Pack<T, WIDTH>)) | ...) == 0;
        Count of_block = first - threadIdx.x * WIDTH;
        if (!is_aligned && count - of_block >= blockDim.x * WIDTH) {
            first = of_block + threadIdx.x;
            gap = blockDim.x;
        }
    }

    __device__ bool is_whole() const { return count - first >= WIDTH; }
    __device__ int length() const { return (int)(count - first); } // of one that is not whole
    __device__ Count at(int position) const { return first + position * gap; }

    template <class T>
    __device__ Pack<T, WIDTH> load(const T *address) const
    {
        if (is_aligned)
            return *(const Pack<T, WIDTH> *)address;
        Pack<T, WIDTH> pack;
#pragma unroll
        for (int position = 0; position < WIDTH; position++)
            pack.at[position] = address[position * gap];
        return pack;
    }

    template <class T>
    __device__ void store(T *address, const Pack<T, WIDTH> &pack) const
    {
        if (is_aligned) {
            *(Pack<T, WIDTH> *)address = pack;
            return;
        }
#pragma unroll
        for (int position = 0; position < WIDTH; position++)
            address[position * gap] = pack.at[position];
    }
};

// `number` is threadIdx.x plus a multiple of blockDim.x, and the run holds at least one of `count`
// iterations.
template <int WIDTH, class Count>
__device__ inline Run<WIDTH, Count> run(Count number, Count count)
{
    return {number * WIDTH, count, 1, false};
}

} // namespace acc2cuda

#endif
