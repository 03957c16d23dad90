// For launchers: the shape of a grid that suits a nest's extents, and facts about the data behind a pointer.
#ifndef ACC2CUDA_GRID_CUH
#define ACC2CUDA_GRID_CUH

#include <acc2cuda/runtime.cuh>

namespace acc2cuda
{

constexpr int BLOCK_THREADS = 256;

// For a count that is not negative. It cannot overflow.
template <class Count>
__host__ __device__ inline Count divide_up(Count count, int divisor)
{
    return count / divisor + (count % divisor != 0);
}

inline long clamped(long value, long least, long most)
{
    return value < least ? least : value > most ? most : value;
}

// About how many threads the device runs at once.
inline long resident_threads(acc2cuda_region *region)
{
    return 2048L * acc2cuda_facts(region)->multiprocessors;
}

inline bool is_few(acc2cuda_region *region, long iterations)
{
    return iterations < resident_threads(region) / 4;
}

// Each block of a reduction has a fixed cost. A few rounds of them even out the load.
inline long reducing_blocks(acc2cuda_region *region)
{
    return 4 * resident_threads(region) / BLOCK_THREADS;
}

struct Grid {
    dim3 blocks, threads;

    // For a kernel that strides over whatever its grid does not cover.
    Grid at_most(long count) const
    {
        Grid grid = *this;
        grid.blocks.x = evenly(blocks.x, count);
        grid.blocks.y = evenly(blocks.y, count / grid.blocks.x);
        grid.blocks.z = evenly(blocks.z, count / grid.blocks.x / grid.blocks.y);
        return grid;
    }

    // The least number that covers `extent` in as few rounds as `most` does.
    static unsigned evenly(long extent, long most)
    {
        long rounds = (extent + most - 1) / most;
        return (unsigned)((extent + rounds - 1) / rounds);
    }
};

// A thread for each iteration, so far as CUDA's limits allow. A block that is not a power of two wide spans
// the whole of x, so a thread's number in x never passes the next power of two.
inline Grid grid_for(acc2cuda_region *region, long x, long y = 1, long z = 1)
{
    const long most = 1L << 40;
    x = clamped(x, 1, most), y = clamped(y, 1, most), z = clamped(z, 1, most);
    long size = is_few(region, (long)clamped(x, 1, 1 << 20) * clamped(y, 1, 1 << 20) * clamped(z, 1, 1 << 20))
                    ? BLOCK_THREADS / 2
                    : BLOCK_THREADS;
    long width = x <= 128 ? x : 64;
    long height = Grid::evenly(y, size / width);
    long depth = Grid::evenly(z, clamped(size / (width * height), 1, 64));
    while (width < x && 2 * width * height * depth <= size)
        width *= 2;
    dim3 blocks((unsigned)clamped(divide_up(x, (int)width), 1, 0x7fffffff),
                (unsigned)clamped(divide_up(y, (int)height), 1, 65535),
                (unsigned)clamped(divide_up(z, (int)depth), 1, 65535));
    return {blocks, dim3((unsigned)width, (unsigned)height, (unsigned)depth)};
}

// The bytes of present data, or of a device allocation, from this address on; 0 if that is not known.
inline size_t bytes_from(acc2cuda_region *region, const volatile void *device)
{
    size_t before = 0, from = 0;
    acc2cuda_device_extent(region, device, &before, &from);
    return from;
}

// The mean length of the rows that an array is made of.
inline long typical_row(acc2cuda_region *region, const volatile void *array, size_t size, long rows,
                        long otherwise)
{
    size_t bytes = bytes_from(region, array);
    return bytes > 0 && rows > 0 ? (long)(bytes / size) / rows : otherwise;
}

} // namespace acc2cuda

#endif
