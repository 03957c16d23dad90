// The typed forms of chain.h, and the kernels that work on the rims.
#ifndef ACC2CUDA_CHAIN_STAGE_CUH
#define ACC2CUDA_CHAIN_STAGE_CUH

#include <acc2cuda/chain/chain.h>
#include <acc2cuda/chain/pass.h>
#include <acc2cuda/words.cuh>

namespace acc2cuda::chain
{

// ---- Launchers

template <acc2cuda_stage_describer *DESCRIBE>
static acc2cuda_stage *known_stage;

template <acc2cuda_stage_describer *DESCRIBE, acc2cuda_stage_launcher *ALONE, class... T>
static inline void offer(acc2cuda_region *region, const T &...arguments)
{
    acc2cuda_word words[(1 + ... + words_in(sizeof(T)))] = {};
    int count = pack(words, arguments...);
    if (!acc2cuda_offer_stage(region, &known_stage<DESCRIBE>, DESCRIBE, words, count))
        ALONE(region, words);
}

template <acc2cuda_stage_describer *DESCRIBE>
static inline void add_stage(acc2cuda_chain *chain)
{
    acc2cuda_chain_stage(chain, &known_stage<DESCRIBE>, DESCRIBE);
}

// A look works out subscripts that the program may be guarding against a zero.
template <class T>
inline T divisor(T value)
{
    return value ? value : 1;
}

// ---- Kernels

// The indices of a stage's loops at one cell of a grid with RANK axes.
template <int RANK>
struct Indices {
    const acc2cuda_placement &placement;
    int z, y, x;

    __device__ __forceinline__ long operator()(int loop) const
    {
        int axis = loop == RANK - 1 ? ACC2CUDA_X : loop;
        return (axis == ACC2CUDA_X ? x : axis == ACC2CUDA_Y ? y : z) - placement.shift[axis];
    }

    __device__ __forceinline__ long flat() const
    {
        return (long)z * placement.plane + (long)y * placement.pitch + x - placement.shift[ACC2CUDA_X];
    }
};

template <int WORDS>
struct Zone : acc2cuda_zone {
    acc2cuda_word arguments[WORDS + !WORDS];
};

// Calls body(indices) for this thread's cells. A row of blocks takes each box.
template <int LOOPS, class Body>
__device__ __forceinline__ void each_in_zone(const acc2cuda_zone &zone, Body body)
{
    acc2cuda_box box = zone.boxes[0];
#pragma unroll
    for (unsigned number = 1; number < ACC2CUDA_ZONE_BOXES; number++)
        if (blockIdx.y == number)
            box = zone.boxes[number];
    unsigned width = box.high[ACC2CUDA_X] - box.low[ACC2CUDA_X];
    unsigned height = box.high[ACC2CUDA_Y] - box.low[ACC2CUDA_Y];
    unsigned cells = width * height * (box.high[ACC2CUDA_Z] - box.low[ACC2CUDA_Z]);
    for (unsigned cell = blockIdx.x * blockDim.x + threadIdx.x; cell < cells;
         cell += gridDim.x * blockDim.x) {
        Indices<LOOPS> at = {zone.placement, box.low[ACC2CUDA_Z] + (int)(cell / width / height),
                             box.low[ACC2CUDA_Y] + (int)(cell / width % height),
                             box.low[ACC2CUDA_X] + (int)(cell % width)};
        if (LOOPS > 1 || (at.flat() >= zone.low && at.flat() < zone.high))
            body(at);
    }
}

template <class Unit>
__device__ __forceinline__ void copy_in_units(const acc2cuda_strips &strips)
{
    unsigned width = (unsigned)(strips.width / sizeof(Unit)), units = width * strips.rows * strips.planes;
    for (unsigned unit = blockIdx.x * blockDim.x + threadIdx.x; unit < units;
         unit += gridDim.x * blockDim.x) {
        unsigned row = unit / width;
        long offset = row / strips.rows * strips.plane + row % strips.rows * strips.pitch;
        ((Unit *)(strips.target + offset))[unit % width] =
            ((const Unit *)(strips.source + offset))[unit % width];
    }
}

static __global__ void copy_strips(ACC2CUDA_IN_PLACE acc2cuda_copies copies)
{
    const acc2cuda_strips &strips = copies.strips[blockIdx.y];
    if (((long)strips.source | (long)strips.target | strips.width | strips.pitch | strips.plane) % 4 == 0)
        copy_in_units<unsigned>(strips);
    else
        copy_in_units<unsigned char>(strips);
}

} // namespace acc2cuda::chain

#endif
