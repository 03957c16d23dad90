// For launchers: the shape of a grid that suits a nest's extents, and facts about the data behind a pointer.
#ifndef ACC2CUDA_GRID_CUH
#define ACC2CUDA_GRID_CUH

#include <acc2cuda/runtime.cuh>
#include <acc2cuda/tuning.h>

namespace acc2cuda
{

constexpr int BLOCK_THREADS = ACC2CUDA_BLOCK_THREADS, SMALLEST_BLOCK = 64;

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
    const acc2cuda_device_facts *facts = acc2cuda_facts(region);
    return (long)facts->threads_per_multiprocessor * facts->multiprocessors;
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

// Cuts the grid of a kernel that reduces, and strides in x, to a few times what the device runs of it at
// once. A last round that is only part full would take as long as the others.
template <class Shape, class... Parameters>
inline void take_whole_rounds(acc2cuda_region *region, void (*kernel)(Parameters...), Shape &shape)
{
    const long least_turns = 8, most_rounds = 4;
    long round = resident_blocks(region, kernel, (int)(shape.threads.x * shape.threads.y), 0);
    long count = shape.block_count();
    if (round > 0)
        shape.keep_blocks(evenly(count, round * clamped(count / (least_turns * round), 1, most_rounds)));
}

// A kernel strides over whatever its grid does not cover in x. In y and z, a block takes a span of
// iterations.
struct Grid {
    dim3 blocks, threads;
    long y = 1, z = 1;
    long y_span = 1, z_span = 1;
    long x = 1;
    int turns = 1; // of a thread, along the slowest axis that is long

    // A block of at most `size` threads. One that is not a power of two wide spans the whole of x, so a
    // thread's number in x never passes the next power of two.
    acc2cuda_shape shape_of(long size, long width, int most_turns) const
    {
        width = x <= least(size, 128L) ? x : width;
        long height = evenly(y, size / width);
        long depth = evenly(z, clamped(size / (width * height), 1, 64));
        while (width < x && 2 * width * height * depth <= size)
            width *= 2;
        return {(int)width, (int)height, (int)depth, y < LONG_AXIS && z < LONG_AXIS ? 1 : most_turns};
    }

    Grid with(acc2cuda_shape shape) const
    {
        Grid grid = *this;
        grid.threads = dim3(shape.x, shape.y, shape.z);
        grid.turns = shape.turns;
        grid.blocks.x = (unsigned)clamped(divide_up(x, shape.x), 1, 0x7fffffff);
        grid.share_y(divide_up(y, shape.y * (z < LONG_AXIS ? shape.turns : 1)));
        grid.share_z(divide_up(z, shape.z * (z < LONG_AXIS ? 1 : shape.turns)));
        return grid;
    }

    // For a kernel whose results do not depend on its shape. One that leaves multiprocessors idle even in the
    // smallest blocks takes no longer than its launch, and no trial could tell its shapes apart.
    Grid tuned(acc2cuda_region *region, const char *kernel) const
    {
        if (!acc2cuda_tunes ||
            (double)x * (double)y * (double)z < SMALLEST_BLOCK * acc2cuda_facts(region)->multiprocessors)
            return *this;
        acc2cuda_choice choice = {
            kernel, {x, y, z}, {(int)threads.x, (int)threads.y, (int)threads.z, turns}, list_shapes, this, 0};
        acc2cuda_shape shape = acc2cuda_choose_shape(region, &choice);
        return acc2cuda_shapes_agree(shape, choice.usual) ? *this : with(shape);
    }

    Grid at_most(long count) const
    {
        Grid grid = *this;
        grid.blocks.x = (unsigned)evenly(blocks.x, count);
        count /= grid.blocks.x;
        grid.share_y(clamped(blocks.y, 1, count));
        grid.share_z(clamped(blocks.z, 1, count / grid.blocks.y));
        return grid;
    }

    long block_count() const { return blocks.x; }
    void keep_blocks(long most) { blocks.x = (unsigned)least<long>(blocks.x, most); }

    // For rows that are taken in runs: they gain nothing from turns, and misaligned ones lose a quarter.
    Grid without_turns() const
    {
        Grid grid = *this;
        grid.turns = 1;
        grid.share_y(divide_up(y, (int)threads.y));
        return grid;
    }

    void share_y(long most_blocks) { blocks.y = share(y, threads.y, most_blocks, y_span); }
    void share_z(long most_blocks) { blocks.z = share(z, threads.z, most_blocks, z_span); }

  private:
    static constexpr long LONG_AXIS = 32;

    // A larger block than the usual one might need more registers than there are.
    static int list_shapes(const acc2cuda_choice *choice, acc2cuda_shape *shapes)
    {
        const Grid &grid = *(const Grid *)choice->context;
        const int turns = grid.turns,
                  blocks[][2] = {{256, 32}, {256, 64}, {256, 256}, {128, 32}, {128, 128}, {64, 64}};
        int count = 0;
        shapes[count++] = grid.shape_of(32, 8, 1);
        for (const int *block : blocks)
            shapes[count++] = grid.shape_of(block[0], block[1], turns);
        const int other_turns[] = {turns > 1 ? 1 : 4, turns > 3 ? turns / 2 : 2, 2 * turns};
        for (int i = 0; i < 3 && (grid.y >= LONG_AXIS || grid.z >= LONG_AXIS); i++) {
            shapes[count] = choice->usual;
            shapes[count++].turns = other_turns[i];
        }
        return count;
    }

    static unsigned share(long count, long threads, long most_blocks, long &span)
    {
        long at_once = threads * clamped(most_blocks, 1, 65535);
        span = (count + at_once - 1) / at_once * threads;
        return (unsigned)((count + span - 1) / span);
    }
};

inline Grid grid_of(long size, acc2cuda_region *region, long x, long y = 1, long z = 1)
{
    const long most = 1L << 40, most_turns = 6;
    Grid grid;
    grid.x = clamped(x, 1, most), grid.y = clamped(y, 1, most), grid.z = clamped(z, 1, most);
    long iterations = clamped(x, 1, 1 << 20) * clamped(y, 1, 1 << 20) * clamped(z, 1, 1 << 20);
    if (is_few(region, iterations))
        size = BLOCK_THREADS / 2;
    // Or some multiprocessors would have no block.
    if (iterations < size * acc2cuda_facts(region)->multiprocessors)
        size = least<long>(size, SMALLEST_BLOCK);
    // With work to spare, a thread takes a few turns. They share the cost of working out addresses, and what
    // they have in the cache.
    long turns = clamped(iterations / (8 * resident_threads(region)), 1, most_turns);
    return grid.with(grid.shape_of(size, 64, (int)turns));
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
