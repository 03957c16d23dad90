// What the compiler tells the fused kernel about a stencil, and the sizes that follow from it.
#ifndef ACC2CUDA_STENCIL_SHAPE_CUH
#define ACC2CUDA_STENCIL_SHAPE_CUH

#include <acc2cuda/runtime.cuh>

namespace acc2cuda::stencil
{

// The neighbours that differ from the point along more than one axis.
enum Diagonals { STAR = 0, XY = ACC2CUDA_XY, XZ = ACC2CUDA_XZ, YZ = ACC2CUDA_YZ, XYZ = ACC2CUDA_XYZ };

// ORDER is 2 when a step also reads the level before the current one, at the point itself.
template <class Element, int RANK_, int RADIUS_Z, int RADIUS_Y, int RADIUS_X, int DIAGONALS, int ORDER_,
          int COEFFICIENTS_>
struct Shape {
    using T = Element;
    static constexpr int RANK = RANK_, ORDER = ORDER_, COEFFICIENTS = COEFFICIENTS_;
    static constexpr int RZ = RADIUS_Z, RY = RADIUS_Y, RX = RADIUS_X, PLANES = 2 * RZ + 1;
    static constexpr bool HAS_YZ = (DIAGONALS & (YZ | XYZ)) != 0;

    // A wide box in 2D keeps the cells beside a row for as long as the row, instead of shuffling for each
    // use.
    static constexpr bool KEEPS_SIDES = ACC2CUDA_KEEPS_SIDES(RANK, DIAGONALS, RZ) && RX > 0;

    // Whether the row at this offset is read to the left and right of the point.
    __device__ static constexpr bool reads_across(int dz, int dy)
    {
        return dz && dy ? (DIAGONALS & XYZ) != 0 : dz ? (DIAGONALS & XZ) != 0 : !dy || (DIAGONALS & XY) != 0;
    }
};

// A pass makes DEPTH steps. A thread holds ROWS x WIDTH cells of a plane, and a block has WARPS warps: one
// below the other in 3D, each on a tile of its own in 1D.
template <class Stencil, int DEPTH_, int WIDTH_, int ROWS_, int WARPS_, int BLOCKS_>
struct Tiling : Stencil {
    using T = typename Stencil::T;
    static constexpr int DEPTH = DEPTH_, WIDTH = WIDTH_, ROWS = ROWS_, WARPS = WARPS_, THREADS = 32 * WARPS;
    static constexpr int BLOCKS = BLOCKS_; // that a multiprocessor should have registers for
    // The cells that one access to shared memory moves.
    static constexpr int VECTOR = WIDTH * sizeof(T) < 16 ? WIDTH : 16 / sizeof(T);

    // Each step spoils a radius of cells around the tile, so tiles overlap by two halos. Along x, those add
    // up to whole sectors of 32 bytes, unless cells are so narrow that this would waste much of the tile.
    static constexpr int HALF_SECTOR = 16 / ACC2CUDA_REGISTER_BYTES(sizeof(T)), TILE_X = 32 * WIDTH;
    static constexpr int HALO_X = (DEPTH * Stencil::RX + HALF_SECTOR - 1) / HALF_SECTOR * HALF_SECTOR;
    static constexpr int TILE_Y = Stencil::RANK == 3 ? WARPS * ROWS : 1, HALO_Y = DEPTH * Stencil::RY;
    static constexpr int HALO_Z = DEPTH * Stencil::RZ;

    // Warps pass each other the rows at their edges, through a ring of slots for each level.
    static constexpr int EDGE_ROWS = ACC2CUDA_EDGE_ROWS(ROWS, Stencil::RY);
    static constexpr int SLOTS = ACC2CUDA_EDGE_SLOTS(Stencil::HAS_YZ ? YZ : STAR, Stencil::RZ, DEPTH);
    static constexpr int EDGE_LINES = DEPTH * SLOTS * EDGE_ROWS;
    static constexpr size_t SHARED_BYTES = sizeof(T) * TILE_X * WARPS * EDGE_LINES;

    static_assert(WIDTH >= Stencil::RX && ROWS >= Stencil::RY, "neighbours lie in the next thread");
    static_assert(TILE_X > 2 * HALO_X && TILE_Y > 2 * HALO_Y, "a tile has cells to store");
    static_assert(ROWS * WIDTH <= 32, "a word has a bit for each cell");
};

// A scalar that may change from one step of a pass to the next.
template <class T, int DEPTH>
struct PerStep {
    T values[DEPTH];
    __device__ __forceinline__ T operator()(int step) const { return values[step]; }
};

} // namespace acc2cuda::stencil

#endif
