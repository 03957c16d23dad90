// A wavefront whose cells may also need the row before as far as one column on, as in a nine-point sweep.
// Each row of a tile starts a column earlier than the row above it. Counted from there, no cell depends on a
// later column, so the tile is swept as an upright one is.
#ifndef ACC2CUDA_SLANTED_WAVEFRONT_CUH
#define ACC2CUDA_SLANTED_WAVEFRONT_CUH

#include <acc2cuda/wavefront.cuh>

namespace acc2cuda
{

// Each row of tiles is two behind the one above it. There are at least two tiles across.
struct SlantedDiagonals {
    long down, across;

    long count() const { return down ? 2 * (down - 1) + across : 0; }
    unsigned longest() const { return (unsigned)(2 * down < across ? down : (across + 1) / 2); }
    __host__ __device__ long first_row(long diagonal) const
    {
        return diagonal < across ? 0 : (diagonal - across) / 2 + 1;
    }
    __device__ static long first_diagonal(long row) { return 2 * row; }
    unsigned length(long diagonal) const
    {
        return (unsigned)((diagonal / 2 < down ? diagonal / 2 + 1 : down) - first_row(diagonal));
    }
};

template <int SIDE>
__host__ __device__ inline SlantedDiagonals slanted_diagonals(long rows, long columns)
{
    return {(rows + SIDE - 1) / SIDE, (columns + SIDE - 1) / SIDE + 1};
}

// The cell at (row, column) is iteration `top + row` of the outer loop, and `left + column - row` of the
// inner.
template <int SIDE>
struct SlantedTile {
    static constexpr int PITCH = SIDE + 4, RIM_PARTS = 9, LINES_AT_ONCE = 16;

    long top, left;
    int rows;
    int begin, end; // the inner loop's bounds, less `left`, if those are near

    __device__ static int cell(int row, int column) { return (row + 1) * PITCH + column + 2; }
    __device__ bool holds(int row, int column) const
    {
        return (unsigned)row < (unsigned)rows && (unsigned)column < SIDE && column - row >= begin &&
               column - row < end;
    }

    template <class T, bool IS_FOR_ROWS>
    __device__ __forceinline__ void load(const StagedLine<T, IS_FOR_ROWS> &line) const
    {
        int own = (int)threadIdx.x;
        if (IS_FOR_ROWS && own < rows)
            line.cells[own] = line.first[(top + own) * line.step];
        for (int place = own - SIDE; !IS_FOR_ROWS && place < SIDE; place += SIDE)
            if (place >= begin && place < end)
                line.cells[place + SIDE] = line.first[(left + place) * line.step];
    }
    template <class T, bool IS_FOR_ROWS>
    __device__ __forceinline__ void store(const StagedLine<T, IS_FOR_ROWS> &) const
    {
    }

    template <class T, unsigned READS, bool IS_WRITTEN, bool IS_TRANSPOSED>
    __device__ __forceinline__ void load(const StagedTable<T, READS, IS_WRITTEN, IS_TRANSPOSED> &table) const
    {
        T rim[RIM_PARTS] = {};
        int row, column;
#pragma unroll
        for (int part = 0; part < RIM_PARTS; part++)
            if (rim_place(part, row, column) && is_read<READS>(row, column) &&
                (!table.is_read_in_doubt || table.allocation.holds(&element(table, row, column))))
                rim[part] = element(table, row, column);
        if (table.NEEDS_OLD_VALUES)
            copy<true, IS_TRANSPOSED, T>(table);
#pragma unroll
        for (int part = 0; IS_WRITTEN && part < RIM_PARTS; part++)
            if (rim_place(part, row, column))
                table.cells[cell(row, column)] = rim[part];
    }
    template <class T, unsigned READS, bool IS_WRITTEN, bool IS_TRANSPOSED>
    __device__ __forceinline__ void store(const StagedTable<T, READS, IS_WRITTEN, IS_TRANSPOSED> &table) const
    {
        if (IS_WRITTEN)
            copy<false, IS_TRANSPOSED, T>(table);
    }

  private:
    template <class Table>
    __device__ __forceinline__ auto &element(const Table &table, int row, int column) const
    {
        return table.first[(top + row) * table.down_step + (left + column - row) * table.across_step];
    }

    // The thread's place in one part of the rim: the rows above and below, two columns on either side, the
    // corners, and the two edges of the nest where they cross the tile. Returns whether it has one.
    __device__ __forceinline__ bool rim_place(int part, int &row, int &column) const
    {
        int own = (int)threadIdx.x, side = part < 6 ? part - 2 : own % 4;
        bool is_beyond = part < 2 || part == 6;
        row = !is_beyond ? own : (part == 6 ? own < 4 : part == 0) ? -1 : rows;
        column = part < 2   ? own
                 : part < 7 ? (side < 2 ? side - 2 : SIDE + side - 2)
                            : own + (part == 7 ? begin - 1 : end);
        return is_beyond ? part < 2 || own < 8 : own < rows && (part < 7 || (unsigned)column < SIDE);
    }

    // Whether a cell of the tile has that place as a neighbour that it may load.
    template <unsigned READS>
    __device__ __forceinline__ bool is_read(int row, int column) const
    {
        bool is_found = false;
#pragma unroll
        for (int neighbour = 0; neighbour < 9; neighbour++) {
            int down = neighbour / 3 - 1, across = neighbour % 3 - 1;
            if ((down || across) && READS & ACC2CUDA_NEIGHBOUR_BIT(down, across))
                is_found |= holds(row - down, column - across - down);
        }
        return is_found;
    }

    // Copies the tile's own elements in or out. Neighbouring threads take elements that are close in memory.
    template <bool IS_INWARDS, bool IS_TRANSPOSED, class T, class Table>
    __device__ __forceinline__ void copy(const Table &table) const
    {
        int own = (int)threadIdx.x;
#pragma unroll 1
        for (int first = 0; first < (IS_TRANSPOSED ? SIDE : rows); first += LINES_AT_ONCE) {
            T held[LINES_AT_ONCE] = {};
#pragma unroll
            for (int turn = 0; turn < 2 * LINES_AT_ONCE; turn++) {
                int k = turn % LINES_AT_ONCE, row = IS_TRANSPOSED ? own : first + k;
                int column = IS_TRANSPOSED ? (first + k + own) % SIDE : own;
                if (!holds(row, column))
                    continue;
                if (turn < LINES_AT_ONCE)
                    held[k] = IS_INWARDS ? element(table, row, column) : table.cells[cell(row, column)];
                else
                    (IS_INWARDS ? table.cells[cell(row, column)] : element(table, row, column)) = held[k];
            }
        }
    }
};

// As sweep_tile. The body's `column` is a place among the 2 * SIDE inner iterations around the tile.
template <int SIDE, class Body, class... Staged>
__device__ __forceinline__ void sweep_slanted_tile(long rows, long columns, long diagonal, Body body,
                                                   Staged... staged)
{
    SlantedTile<SIDE> tile;
    tile.top = (slanted_diagonals<SIDE>(rows, columns).first_row(diagonal) + blockIdx.x) * SIDE;
    tile.left = diagonal * SIDE - 2 * tile.top;
    tile.rows = rows - tile.top < SIDE ? (int)(rows - tile.top) : SIDE;
    tile.begin = tile.left < SIDE ? (int)-tile.left : -SIDE;
    tile.end = columns - tile.left < SIDE ? (int)(columns - tile.left) : SIDE;
    (tile.load(staged), ...);
    __syncthreads();
    int row = (int)threadIdx.x, first = tile.begin + row > 0 ? tile.begin + row : 0;
    int end = tile.end + row < SIDE ? tile.end + row : SIDE;
    unsigned own_columns = row < tile.rows && end > first ? end - first : 0;
#pragma unroll 4
    for (int step = 0; step < tile.rows + SIDE - 1; step++) {
        int column = step - row;
        if ((unsigned)(column - first) < own_columns)
            body(tile.top + row, tile.left + column - row, row, column - row + SIDE, tile.cell(row, column));
        __syncthreads();
    }
    (tile.store(staged), ...);
}

} // namespace acc2cuda

#endif
