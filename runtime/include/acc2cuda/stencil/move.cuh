// The copies and exchanges between two grids that held steps come down to.
#ifndef ACC2CUDA_STENCIL_MOVE_CUH
#define ACC2CUDA_STENCIL_MOVE_CUH

#include <acc2cuda/stencil/sweep.cuh>

namespace acc2cuda::stencil
{

constexpr int MOVE_PLANES = 4, RIM_THREADS = 128;

template <class T>
__device__ __forceinline__ void exchange(T &a, T &b)
{
    T kept = a;
    a = b;
    b = kept;
}

template <class T, bool EXCHANGES>
static __global__ void move_interior(Range range, long plane, long pitch, T *__restrict__ first,
                                     T *__restrict__ second)
{
    sweep<3, MOVE_PLANES, true>(range, [&](int z, int y, int x) {
        long at = z * plane + y * pitch + x;
        if constexpr (EXCHANGES)
            exchange(first[at], second[at]);
        else
            first[at] = second[at];
    });
}

// The rim is six slabs, one for each blockIdx.y: those across z are whole, and the others lie between them.
template <class T>
static __global__ void exchange_rims(acc2cuda_grid grid, T *first, T *second)
{
    int across = blockIdx.y / 2;
    int low[ACC2CUDA_AXES];
    unsigned size[ACC2CUDA_AXES];
#pragma unroll
    for (int axis = 0; axis < ACC2CUDA_AXES; axis++) {
        low[axis] = axis < across ? grid.interior.low[axis] : grid.reach.low[axis];
        int high = axis < across ? grid.interior.high[axis] : grid.reach.high[axis];
        if (axis == across && blockIdx.y % 2)
            low[axis] = grid.interior.high[axis];
        else if (axis == across)
            high = grid.interior.low[axis];
        size[axis] = high - low[axis];
    }
    size_t count = (size_t)size[ACC2CUDA_Z] * size[ACC2CUDA_Y] * size[ACC2CUDA_X];
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
        long x = i % size[ACC2CUDA_X], row = i / size[ACC2CUDA_X];
        long y = row % size[ACC2CUDA_Y], z = row / size[ACC2CUDA_Y];
        long at =
            (low[ACC2CUDA_Z] + z) * grid.plane + (low[ACC2CUDA_Y] + y) * grid.pitch + low[ACC2CUDA_X] + x;
        exchange(first[at], second[at]);
    }
}

template <class T>
static void move(acc2cuda_region *region, acc2cuda_move move, const acc2cuda_grid *grid, void *first,
                 void *second)
{
    if (move == ACC2CUDA_EXCHANGE_RIMS) {
        const acc2cuda_box &reach = grid->reach;
        long width = reach.high[ACC2CUDA_X] - reach.low[ACC2CUDA_X];
        long depth = reach.high[ACC2CUDA_Z] - reach.low[ACC2CUDA_Z];
        long face = (width > depth ? width : depth) * (reach.high[ACC2CUDA_Y] - reach.low[ACC2CUDA_Y]);
        dim3 blocks(Sweep::divide_up(face < 1 << 17 ? face : 1 << 17, RIM_THREADS), 2 * ACC2CUDA_AXES);
        launch(region, exchange_rims<T>, blocks, RIM_THREADS, 0, *grid, (T *)first, (T *)second);
        return;
    }
    Sweep shape(grid->interior, MOVE_PLANES, false);
    launch(region, move == ACC2CUDA_COPY_INTERIOR ? move_interior<T, false> : move_interior<T, true>,
           shape.grid, shape.block, 0, shape.range, grid->plane, grid->pitch, (T *)first, (T *)second);
}

} // namespace acc2cuda::stencil

#endif
