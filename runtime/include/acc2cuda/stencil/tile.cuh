// A thread's cells of one tile of a plane, and their way from and to global memory. Every access
// is to one cell, so rows may have any alignment; wider ones were measured to gain little.
#ifndef ACC2CUDA_STENCIL_TILE_CUH
#define ACC2CUDA_STENCIL_TILE_CUH

#include <acc2cuda/stencil/pass.h>
#include <acc2cuda/stencil/shape.cuh>

namespace acc2cuda::stencil
{

// These are single predicated instructions. Written in C++ they become branches, which split the code that
// the scheduler should interleave.
#ifdef ACC2CUDA_EMULATE
inline void fetch_if(unsigned, const void *) {}

template <class T>
inline T load_if(unsigned wanted, const T *address, T otherwise)
{
    return wanted ? *address : otherwise;
}

template <class T>
inline void store_if(unsigned wanted, T *address, T value)
{
    if (wanted)
        *address = value;
}
#else
namespace detail
{
template <class T>
__device__ __forceinline__ auto bits_of(T value)
{
    static_assert(sizeof(T) <= 8, "it fits in a register or a pair");
    if constexpr (sizeof(T) == 8) {
        unsigned long long bits;
        __builtin_memcpy(&bits, &value, sizeof value);
        return bits;
    } else {
        unsigned bits = 0;
        __builtin_memcpy(&bits, &value, sizeof value);
        return bits;
    }
}
} // namespace detail

#define ACC2CUDA_IF(wanted, instruction) "{.reg .pred p; setp.ne.u32 p, " wanted ", 0; @p " instruction ";}"

__device__ __forceinline__ void fetch_if(unsigned wanted, const void *address)
{
    asm volatile(ACC2CUDA_IF("%0", "prefetch.global.L2 [%1]")::"r"(wanted), "l"(address));
}

__device__ __forceinline__ double load_if(unsigned wanted, const double *address, double value)
{
    asm(ACC2CUDA_IF("%1", "ld.global.nc.f64 %0, [%2]") : "+d"(value) : "r"(wanted), "l"(address));
    return value;
}

__device__ __forceinline__ float load_if(unsigned wanted, const float *address, float value)
{
    asm(ACC2CUDA_IF("%1", "ld.global.nc.f32 %0, [%2]") : "+f"(value) : "r"(wanted), "l"(address));
    return value;
}

__device__ __forceinline__ void store_if(unsigned wanted, double *address, double value)
{
    asm volatile(ACC2CUDA_IF("%0", "st.global.f64 [%1], %2")::"r"(wanted), "l"(address), "d"(value));
}

__device__ __forceinline__ void store_if(unsigned wanted, float *address, float value)
{
    asm volatile(ACC2CUDA_IF("%0", "st.global.f32 [%1], %2")::"r"(wanted), "l"(address), "f"(value));
}

// Any other number of 1, 2, 4 or 8 bytes moves as its bits, in a register of at least four.
template <class T>
__device__ __forceinline__ T load_if(unsigned wanted, const T *address, T value)
{
    auto bits = detail::bits_of(value);
    if constexpr (sizeof(T) == 1)
        asm(ACC2CUDA_IF("%1", "ld.global.nc.u8 %0, [%2]") : "+r"(bits) : "r"(wanted), "l"(address));
    else if constexpr (sizeof(T) == 2)
        asm(ACC2CUDA_IF("%1", "ld.global.nc.u16 %0, [%2]") : "+r"(bits) : "r"(wanted), "l"(address));
    else if constexpr (sizeof(T) == 4)
        asm(ACC2CUDA_IF("%1", "ld.global.nc.u32 %0, [%2]") : "+r"(bits) : "r"(wanted), "l"(address));
    else
        asm(ACC2CUDA_IF("%1", "ld.global.nc.u64 %0, [%2]") : "+l"(bits) : "r"(wanted), "l"(address));
    __builtin_memcpy(&value, &bits, sizeof value);
    return value;
}

template <class T>
__device__ __forceinline__ void store_if(unsigned wanted, T *address, T value)
{
    auto bits = detail::bits_of(value);
    if constexpr (sizeof(T) == 1)
        asm volatile(ACC2CUDA_IF("%0", "st.global.u8 [%1], %2")::"r"(wanted), "l"(address), "r"(bits));
    else if constexpr (sizeof(T) == 2)
        asm volatile(ACC2CUDA_IF("%0", "st.global.u16 [%1], %2")::"r"(wanted), "l"(address), "r"(bits));
    else if constexpr (sizeof(T) == 4)
        asm volatile(ACC2CUDA_IF("%0", "st.global.u32 [%1], %2")::"r"(wanted), "l"(address), "r"(bits));
    else
        asm volatile(ACC2CUDA_IF("%0", "st.global.u64 [%1], %2")::"r"(wanted), "l"(address), "l"(bits));
}

#undef ACC2CUDA_IF
#endif

// A cell that the program never set may hold any byte.
__device__ __forceinline__ bool load_if(unsigned wanted, const bool *address, bool value)
{
    return load_if(wanted, (const unsigned char *)address, (unsigned char)value);
}

// Through the read-only cache, for which CUDA has no bool.
template <class T>
__device__ __forceinline__ T load_cell(const T *address)
{
    return __ldg(address);
}

__device__ __forceinline__ bool load_cell(const bool *address)
{
    return __ldg((const unsigned char *)address);
}

__device__ __forceinline__ bool is_within(int value, int low, int high)
{
    return value >= low && value < high;
}

__device__ __forceinline__ bool is_within(const acc2cuda_box &box, int axis, int value)
{
    return is_within(value, box.low[axis], box.high[axis]);
}

__device__ __forceinline__ int nearest_within(const acc2cuda_box &box, int axis, int value)
{
    return min(max(value, box.low[axis]), box.high[axis] - 1);
}

template <class S>
class Tile
{
  public:
    using T = typename S::T;
    static constexpr int ROWS = S::ROWS, WIDTH = S::WIDTH;
    struct Cells {
        T at[ROWS][WIDTH];
    };

    const acc2cuda_grid &grid;
    int x, y;        // of the thread's first cell
    bool is_in_core; // all of the tile
    // A bit for each cell: in the interior; in the reach; this tile's to store.
    unsigned inner = 0, readable = 0, owned = 0;

    __device__ __forceinline__ Tile(const acc2cuda_pass &pass, int column) : grid(pass.grid)
    {
        const acc2cuda_box &interior = grid.interior;
        int left = pass.first_x + column * (S::TILE_X - 2 * S::HALO_X);
        int top = S::RANK < 3 ? 0 : grid.reach.low[ACC2CUDA_Y] + blockIdx.y * (S::TILE_Y - 2 * S::HALO_Y);
        x = left + threadIdx.x * WIDTH;
        y = S::RANK < 3 ? 0 : top + threadIdx.y * ROWS;
        is_in_core = left >= grid.core.low[ACC2CUDA_X] && left + S::TILE_X <= grid.core.high[ACC2CUDA_X] &&
                     top >= grid.core.low[ACC2CUDA_Y] && top + S::TILE_Y <= grid.core.high[ACC2CUDA_Y];

        // A tile that holds the rim needs no halo on that side.
        int owned_low =
            column == 0 ? interior.low[ACC2CUDA_X] : max(left + S::HALO_X, interior.low[ACC2CUDA_X]);
        int owned_high = interior.high[ACC2CUDA_X];
        if (column + 1 < pass.tiles_x)
            owned_high = min(owned_high, left + S::TILE_X - S::HALO_X);
        int first_row = blockIdx.y == 0 ? top : top + S::HALO_Y;
        int last_row = top + S::TILE_Y - (blockIdx.y + 1 == gridDim.y ? 0 : S::HALO_Y);
#pragma unroll
        for (int r = 0; r < ROWS; r++) {
            bool is_inner_row = S::RANK < 3 || is_within(interior, ACC2CUDA_Y, y + r);
            bool is_readable_row = S::RANK < 3 || is_within(grid.reach, ACC2CUDA_Y, y + r);
            bool is_owned_row = S::RANK < 3 || (is_inner_row && is_within(y + r, first_row, last_row));
#pragma unroll
            for (int k = 0; k < WIDTH; k++) {
                inner |= is_inner_row && is_within(interior, ACC2CUDA_X, x + k) ? bit(r, k) : 0;
                readable |= is_readable_row && is_within(grid.reach, ACC2CUDA_X, x + k) ? bit(r, k) : 0;
                owned |= is_owned_row && is_within(x + k, owned_low, owned_high) ? bit(r, k) : 0;
            }
        }
    }

    __device__ static constexpr unsigned bit(int r, int k)
    {
        return 1U << (r * WIDTH + k);
    }

    // A plane of a tile in the core.
    __device__ __forceinline__ void load(Cells &cells, const void *array, int z) const
    {
#pragma unroll
        for (int r = 0; r < ROWS; r++)
#pragma unroll
            for (int k = 0; k < WIDTH; k++)
                cells.at[r][k] = load_cell(row(array, z, r) + k);
    }

    // The wanted cells of any plane, each from the array that holds its part of the grid.
    __device__ __forceinline__ void load(Cells &cells, const void *interior, const void *rim, int z,
                                         unsigned wanted) const
    {
        unsigned inner_here = inner_at(z);
#pragma unroll
        for (int r = 0; r < ROWS; r++)
#pragma unroll
            for (int k = 0; k < WIDTH; k++) {
                const T *cell = (inner_here & bit(r, k) ? row(interior, z, r) : row(rim, z, r)) + k;
                cells.at[r][k] = load_if(wanted & bit(r, k), cell, T());
            }
    }

    // Replaces the cells that lie on the rim.
    __device__ __forceinline__ void load_rim(Cells &cells, const void *rim, int z) const
    {
        unsigned wanted = readable_at(z) & ~inner_at(z);
#pragma unroll
        for (int r = 0; r < ROWS; r++)
#pragma unroll
            for (int k = 0; k < WIDTH; k++)
                cells.at[r][k] = load_if(wanted & bit(r, k), row(rim, z, r) + k, cells.at[r][k]);
    }

    __device__ __forceinline__ unsigned inner_at(int z) const
    {
        return S::RANK == 1 || is_within(grid.interior, ACC2CUDA_Z, z) ? inner : 0;
    }

    __device__ __forceinline__ unsigned readable_at(int z) const
    {
        return S::RANK == 1 || is_within(grid.reach, ACC2CUDA_Z, z) ? readable : 0;
    }

    // Starts a plane on its way to the cache, if the thread has a cell among those wanted.
    __device__ __forceinline__ void fetch(const void *array, int z, unsigned wanted) const
    {
#pragma unroll
        for (int r = 0; r < ROWS; r++)
            fetch_if(wanted & row_bits(r), row(array, z, r));
    }

    __device__ __forceinline__ void store(const Cells &cells, void *array, int z) const
    {
#pragma unroll
        for (int r = 0; r < ROWS; r++)
#pragma unroll
            for (int k = 0; k < WIDTH; k++)
                store_if(owned & bit(r, k), (T *)row(array, z, r) + k, cells.at[r][k]);
    }

  private:
    __device__ static constexpr unsigned row_bits(int r)
    {
        return (~0U >> (32 - WIDTH)) << r * WIDTH;
    }

    // The thread's first cell of row r.
    __device__ __forceinline__ const T *row(const void *array, int z, int r) const
    {
        return (const T *)array + (S::RANK > 1 ? z * grid.plane : 0) +
               (S::RANK > 2 ? (y + r) * (int)grid.pitch + x : x);
    }
};

} // namespace acc2cuda::stencil

#endif
