// Two loops whose cells depend only on cells that are no later in either; see docs/wavefronts.md. A launch
// takes a diagonal of tiles, a block a tile, and a thread a row. No block waits for another.
#ifndef ACC2CUDA_WAVEFRONT_CUH
#define ACC2CUDA_WAVEFRONT_CUH

#include <acc2cuda/runtime.cuh>

namespace acc2cuda
{

struct Diagonals {
    long down, across; // in tiles

    long count() const { return down && across ? down + across - 1 : 0; }
    unsigned longest() const { return (unsigned)(down < across ? down : across); }
    __host__ __device__ long first_row(long diagonal) const
    {
        return diagonal < across ? 0 : diagonal - across + 1;
    }
    __device__ static long first_diagonal(long row) { return row; }
    unsigned length(long diagonal) const
    {
        return (unsigned)((diagonal < down ? diagonal + 1 : down) - first_row(diagonal));
    }
};

template <int SIDE>
__host__ __device__ inline Diagonals diagonals(long rows, long columns)
{
    return {(rows + SIDE - 1) / SIDE, (columns + SIDE - 1) / SIDE};
}

template <int SIDE>
struct WavefrontTile {
    // With a rim of neighbours. A diagonal's cells then lie an odd number apart, and so in different banks.
    static constexpr int PITCH = SIDE + 2;

    long top, left;
    int rows, columns;

    __device__ static int cell(int row, int column) { return (row + 1) * PITCH + column + 1; }
    __device__ bool holds(int row, int column) const
    {
        return (unsigned)row < (unsigned)rows && (unsigned)column < (unsigned)columns;
    }
};

// Device memory that can be read without harm.
struct Allocation {
    size_t start = 0, end = ~(size_t)0;

    // Narrows it to the piece around that address. Returns whether the runtime knows one.
    bool find(acc2cuda_region *region, const void *inside)
    {
        size_t before = 0, from = 0;
        acc2cuda_device_extent(region, inside, &before, &from);
        start = (size_t)inside - before;
        end = (size_t)inside + from;
        return from > 0;
    }
    template <class T>
    __device__ bool holds(const T *element) const
    {
        return (size_t)element >= start && (size_t)element <= end - sizeof(T);
    }
};

// Each kind of staged array has `fetch`, which loads into registers, and `fill`, which completes the tile.
// All fetch before any fills, so that their loads are under way together.

// An array that is only read, with an element for each row or for each column.
template <class T, bool IS_FOR_ROWS>
struct StagedLine {
    T *cells;
    const T *first;
    long step;
    T held;

    template <int SIDE>
    __device__ __forceinline__ void fetch(const WavefrontTile<SIDE> &tile)
    {
        if ((int)threadIdx.x < (IS_FOR_ROWS ? tile.rows : tile.columns))
            held = first[((IS_FOR_ROWS ? tile.top : tile.left) + threadIdx.x) * step];
    }
    template <int SIDE>
    __device__ __forceinline__ void fill(const WavefrontTile<SIDE> &) const
    {
        cells[threadIdx.x] = held;
    }
    template <int SIDE>
    __device__ __forceinline__ void store(const WavefrontTile<SIDE> &) const
    {
    }
};

// An array with an element for each cell. READS has the bits of the neighbours whose elements a cell may
// load.
template <class T, unsigned READS, bool IS_WRITTEN, bool IS_TRANSPOSED>
struct StagedTable {
    static constexpr int RIM_PARTS = 6, LINES_AT_ONCE = 16;
    // What a cell reads of earlier cells within the tile, those have stored.
    static constexpr bool NEEDS_OLD_VALUES = READS >= ACC2CUDA_NEIGHBOUR_BIT(0, 0);

    T *cells;
    T *first;
    long down_step, across_step;
    T rim[RIM_PARTS];
    bool is_read_in_doubt;
    Allocation allocation;

    // For cells that may skip their loads, as those at the edge of a table without a border do.
    __device__ __forceinline__ StagedTable within(Allocation known) const
    {
        return {cells, first, down_step, across_step, {}, true, known};
    }

    template <int SIDE>
    __device__ __forceinline__ T &element(const WavefrontTile<SIDE> &tile, int row, int column) const
    {
        return first[(tile.top + row) * down_step + (tile.left + column) * across_step];
    }

    // The thread's place in one of the rim's four sides and two corners. Returns whether a cell reads it.
    template <int SIDE>
    __device__ __forceinline__ static bool rim_place(const WavefrontTile<SIDE> &tile, int part, int &row,
                                                     int &column)
    {
        int own = (int)threadIdx.x, way = part % 2 ? 1 : -1;
        bool is_beside = part / 2 == 0, is_corner = part / 2 == 2;
        row = is_beside ? own : way < 0 ? -1 : tile.rows;
        column = !is_beside && !is_corner ? own : way < 0 ? -1 : tile.columns;
        bool is_read_aslant =
            (READS & ACC2CUDA_NEIGHBOUR_BIT(way, way)) && tile.holds(row - way, column - way);
        if (is_corner)
            return own == 0 && is_read_aslant;
        bool is_read_straight =
            READS & (is_beside ? ACC2CUDA_NEIGHBOUR_BIT(0, way) : ACC2CUDA_NEIGHBOUR_BIT(way, 0));
        return own < (is_beside ? tile.rows : tile.columns) && (is_read_straight || is_read_aslant);
    }

    template <int SIDE>
    __device__ __forceinline__ void fetch(const WavefrontTile<SIDE> &tile)
    {
#pragma unroll
        for (int part = 0; part < RIM_PARTS; part++) {
            int row, column;
            if (rim_place(tile, part, row, column) &&
                (!is_read_in_doubt || allocation.holds(&element(tile, row, column))))
                rim[part] = element(tile, row, column);
        }
    }

    // Copies the tile's own elements in or out. Neighbouring threads take elements that are close in memory.
    template <bool IS_INWARDS, int SIDE>
    __device__ __forceinline__ void copy(const WavefrontTile<SIDE> &tile) const
    {
        int own = (int)threadIdx.x, lines = IS_TRANSPOSED ? tile.columns : tile.rows;
        if (own >= (IS_TRANSPOSED ? tile.rows : tile.columns))
            return;
        int row = IS_TRANSPOSED ? own : 0, column = IS_TRANSPOSED ? 0 : own;
        T *far = &element(tile, row, column), *near = cells + tile.cell(row, column);
        long far_step = IS_TRANSPOSED ? across_step : down_step;
        constexpr int NEAR_STEP = IS_TRANSPOSED ? 1 : WavefrontTile<SIDE>::PITCH;
        auto from = [&](int line) { return IS_INWARDS ? far[line * far_step] : near[line * NEAR_STEP]; };
        auto to = [&](int line) -> T & { return IS_INWARDS ? near[line * NEAR_STEP] : far[line * far_step]; };
        int line = 0;
        for (; line + LINES_AT_ONCE <= lines; line += LINES_AT_ONCE) {
            T held[LINES_AT_ONCE];
#pragma unroll
            for (int k = 0; k < LINES_AT_ONCE; k++)
                held[k] = from(line + k);
#pragma unroll
            for (int k = 0; k < LINES_AT_ONCE; k++)
                to(line + k) = held[k];
        }
        T held[LINES_AT_ONCE] = {};
#pragma unroll
        for (int k = 0; k < LINES_AT_ONCE - 1; k++)
            if (line + k < lines)
                held[k] = from(line + k);
#pragma unroll
        for (int k = 0; k < LINES_AT_ONCE - 1; k++)
            if (line + k < lines)
                to(line + k) = held[k];
    }

    template <int SIDE>
    __device__ __forceinline__ void fill(const WavefrontTile<SIDE> &tile) const
    {
        if (NEEDS_OLD_VALUES)
            copy<true>(tile);
#pragma unroll
        for (int part = 0; part < RIM_PARTS; part++) {
            int row, column;
            if (rim_place(tile, part, row, column))
                cells[tile.cell(row, column)] = rim[part];
        }
    }

    template <int SIDE>
    __device__ __forceinline__ void store(const WavefrontTile<SIDE> &tile) const
    {
        if (IS_WRITTEN)
            copy<false>(tile);
    }
};

// `first` is the element of the nest's first cell, and the steps lead from one iteration's to the next.
template <class T>
__device__ __forceinline__ StagedLine<T, true> staged_rows(T *cells, const T *first, long step)
{
    return {cells, first, step, {}};
}

template <class T>
__device__ __forceinline__ StagedLine<T, false> staged_columns(T *cells, const T *first, long step)
{
    return {cells, first, step, {}};
}

template <unsigned READS, int IS_WRITTEN, int IS_TRANSPOSED, class T>
__device__ __forceinline__ StagedTable<T, READS, IS_WRITTEN != 0, IS_TRANSPOSED != 0>
staged_table(T *cells, const T *first, long down_step, long across_step)
{
    return {cells, const_cast<T *>(first), down_step, across_step, {}, false, {}};
}

// Runs body(the two iterations' numbers, row, column, cell) for this block's tile. The block has SIDE
// threads.
template <int SIDE, class Body, class... Staged>
__device__ __forceinline__ void sweep_tile(long rows, long columns, long diagonal, Body body,
                                           Staged... staged)
{
    WavefrontTile<SIDE> tile;
    tile.top = (diagonals<SIDE>(rows, columns).first_row(diagonal) + blockIdx.x) * SIDE;
    tile.left = diagonal * SIDE - tile.top;
    tile.rows = rows - tile.top < SIDE ? (int)(rows - tile.top) : SIDE;
    tile.columns = columns - tile.left < SIDE ? (int)(columns - tile.left) : SIDE;
    (staged.fetch(tile), ...);
    (staged.fill(tile), ...);
    __syncthreads();
    int row = (int)threadIdx.x, steps = tile.rows + tile.columns - 1;
    unsigned own_columns = row < tile.rows ? tile.columns : 0;
#pragma unroll 4
    for (int step = 0; step < steps; step++) {
        int column = step - row;
        if ((unsigned)column < own_columns)
            body(tile.top + row, tile.left + column, row, column, tile.cell(row, column));
        __syncthreads();
    }
    (staged.store(tile), ...);
}

} // namespace acc2cuda

#endif
