// For launchers: the shape of a grid that suits a nest's extents, and facts about the data behind a pointer.
#ifndef ACC2CUDA_GRID_CUH
#define ACC2CUDA_GRID_CUH

#include <acc2cuda/runtime.cuh>

namespace acc2cuda
{

constexpr int BLOCK_THREADS = ACC2CUDA_BLOCK_THREADS;

// For a count that is not negative. It cannot overflow.
template <class Count>
__host__ __device__ inline Count divide_up(Count count, int divisor)
{
    return count / divisor + (count % divisor != 0);
}

template <class Count>
__host__ __device__ inline Count least(Count a, Count b)
{
    return a < b ? a : b;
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

// The least number that covers `extent` in as few rounds as `most` does.
inline long evenly(long extent, long most)
{
    long rounds = (extent + most - 1) / most;
    return (extent + rounds - 1) / rounds;
}

// A kernel strides over whatever its grid does not cover in x. In y and z, a block takes a span of
// iterations.
struct Grid {
    dim3 blocks, threads;
    long y = 1, z = 1;
    long y_span = 1, z_span = 1;

    Grid at_most(long count) const
    {
        Grid grid = *this;
        grid.blocks.x = (unsigned)evenly(blocks.x, count);
        count /= grid.blocks.x;
        grid.share_y(clamped(blocks.y, 1, count));
        grid.share_z(clamped(blocks.z, 1, count / grid.blocks.y));
        return grid;
    }

    // For rows that are taken in runs: they gain nothing from turns, and misaligned ones lose a quarter.
    Grid without_turns() const
    {
        Grid grid = *this;
        grid.share_y(divide_up(y, (int)threads.y));
        return grid;
    }

    void share_y(long most_blocks) { blocks.y = share(y, threads.y, most_blocks, y_span); }
    void share_z(long most_blocks) { blocks.z = share(z, threads.z, most_blocks, z_span); }

  private:
    static unsigned share(long count, long threads, long most_blocks, long &span)
    {
        long at_once = threads * clamped(most_blocks, 1, 65535);
        span = (count + at_once - 1) / at_once * threads;
        return (unsigned)((count + span - 1) / span);
    }
};

// Blocks of at most `size` threads. One that is not a power of two wide spans the whole of x, so a thread's
// number in x never passes the next power of two.
inline Grid grid_of(long size, acc2cuda_region *region, long x, long y = 1, long z = 1)
{
    const long most = 1L << 40, turns = 6, long_axis = 32;
    x = clamped(x, 1, most), y = clamped(y, 1, most), z = clamped(z, 1, most);
    long iterations = clamped(x, 1, 1 << 20) * clamped(y, 1, 1 << 20) * clamped(z, 1, 1 << 20);
    if (is_few(region, iterations))
        size = BLOCK_THREADS / 2;
    // Or some multiprocessors would have no block.
    if (iterations < size * acc2cuda_facts(region)->multiprocessors)
        size = least(size, 64L);
    long width = x <= least(size, 128L) ? x : 64;
    long height = evenly(y, size / width);
    long depth = evenly(z, clamped(size / (width * height), 1, 64));
    while (width < x && 2 * width * height * depth <= size)
        width *= 2;
    Grid grid = {dim3((unsigned)clamped(divide_up(x, (int)width), 1, 0x7fffffff)),
                 dim3((unsigned)width, (unsigned)height, (unsigned)depth), y, z};

    // With work to spare, a thread takes a few turns along the slowest axis that is long. They share the cost
    // of working out addresses, and what they have in the cache.
    long each = clamped(iterations / (8 * resident_threads(region)), 1, turns);
    grid.share_z(divide_up(z, (int)(depth * (z >= long_axis ? each : 1))));
    grid.share_y(divide_up(y, (int)(height * (z < long_axis && y >= long_axis ? each : 1))));
    return grid;
}

inline Grid grid_for(acc2cuda_region *region, long x, long y = 1, long z = 1)
{
    return grid_of(BLOCK_THREADS, region, x, y, z);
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
