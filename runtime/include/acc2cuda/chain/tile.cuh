// What the fused kernel of a chain is written with. A block streams a tile along z, and each value that a
// stage makes keeps its last few planes in registers. Neighbours along x come by shuffle, and along y through
// shared memory. Each stage spoils some cells around the tile, so tiles overlap; and every tile lies wholly
// within the core, so no cell tests where it is.
#ifndef ACC2CUDA_CHAIN_TILE_CUH
#define ACC2CUDA_CHAIN_TILE_CUH

#include <acc2cuda/chain/stage.cuh>
#include <acc2cuda/stencil/tile.cuh>

namespace acc2cuda::chain
{

// The cells at the low and the high end of an axis that a pass spoils.
template <int LOW_, int HIGH_>
struct Halo {
    static constexpr int LOW = LOW_, HIGH = HIGH_, BOTH = LOW + HIGH;
};

// A pass makes DEPTH rounds, each LAG planes behind the one before, and stores up to TRAIL planes behind the
// start of the last. A thread has ROWS x WIDTH cells of a plane, and a block has WARPS warps: one below the
// other on three axes, and on two, side by side with a tile each. Each warp has STAGING bytes of shared
// memory to reorder records in, and the block has two buffers of EXCHANGE bytes to pass rows through.
template <int RANK_, int DEPTH_, int WIDTH_, int ROWS_, int WARPS_, class Z_, class Y_, class X_, int LAG_,
          int TRAIL_, int HOLES_, int STAGING_, int EXCHANGE_>
struct Tiling {
    using Z = Z_;
    using Y = Y_;
    using X = X_;
    static constexpr int RANK = RANK_, DEPTH = DEPTH_, WIDTH = WIDTH_, ROWS = ROWS_, WARPS = WARPS_;
    static constexpr int LAG = LAG_, TRAIL = TRAIL_, HOLES = HOLES_, STAGING = STAGING_, EXCHANGE = EXCHANGE_;
    static constexpr int CELLS = ROWS * WIDTH, TILE_X = 32 * WIDTH, TILE_Y = RANK < 3 ? 1 : WARPS * ROWS;
    static constexpr int ABREAST = RANK == 2 ? WARPS : 1;
    // Then fields may be updated in place, so a thread reads only the cells that it stores.
    static constexpr bool IS_POINTWISE = Z::BOTH + Y::BOTH + X::BOTH == 0;

    static_assert(TILE_X > X::BOTH && TILE_Y > Y::BOTH, "a tile has cells to store");
};

template <class S, auto ANY, auto FULL>
static inline void add_code(acc2cuda_chain *chain, int recurs)
{
#ifdef ACC2CUDA_EMULATE
    constexpr int IS_EMULATED = 1;
#else
    constexpr int IS_EMULATED = 0;
#endif
    acc2cuda_tiles tiles = {S::RANK,
                            S::DEPTH,
                            S::WARPS,
                            S::HOLES,
                            {1, S::TILE_Y, S::TILE_X},
                            {S::Z::LOW, S::Y::LOW, S::X::LOW},
                            {S::Z::HIGH, S::Y::HIGH, S::X::HIGH},
                            (S::DEPTH - 1) * S::LAG + S::TRAIL,
                            S::WARPS * S::STAGING + 2 * S::EXCHANGE,
                            IS_EMULATED};
    acc2cuda_chain_code(chain, entry<ANY>(), entry<FULL>(), entry<copy_strips>(), &tiles, recurs);
}

template <int FIELDS, int STAGES, int WORDS>
struct Pass : acc2cuda_chain_pass {
    acc2cuda_field fields[FIELDS];
    acc2cuda_placement placements[STAGES];
    acc2cuda_word arguments[WORDS + !WORDS];
};

// A thread's share of one plane, row by row.
template <class S, class T>
struct Cells {
    T at[S::CELLS];
    __device__ __forceinline__ T &operator()(int cell) { return at[cell]; }
    __device__ __forceinline__ void set(int cell, T value) { at[cell] = value; }
};

// The last planes of one value, for each round.
template <class S, class T, int PLANES>
struct Window {
    Cells<S, T> planes[S::DEPTH][PLANES] = {};

    __device__ __forceinline__ void push(int round, const Cells<S, T> &newest)
    {
#pragma unroll
        for (int age = PLANES - 1; age > 0; age--)
            planes[round][age] = planes[round][age - 1];
        planes[round][0] = newest;
    }

    __device__ __forceinline__ Cells<S, T> operator()(int round, int age) const
    {
        return planes[round][age];
    }
};

template <class S>
class Tile
{
  public:
    const acc2cuda_chain_pass &pass;
    int front, back; // the planes to store; on one axis, the tiles
    int first, end;  // those to take in

    // A full pass makes all its rounds and stores no temporaries, so it has no branches between the links.
    __device__ __forceinline__ Tile(const acc2cuda_chain_pass &pass, bool is_full)
        : pass(pass), rounds(is_full || S::DEPTH == 1 ? S::DEPTH : pass.rounds),
          is_last(!is_full && pass.stores_temporaries)
    {
#ifndef ACC2CUDA_EMULATE
        __builtin_assume(threadIdx.x < 32);
#endif
        const acc2cuda_box &core = pass.core, &inner = pass.inner;
        int tiles = (core.high[ACC2CUDA_X] - core.low[ACC2CUDA_X] - S::X::BOTH + STEP_X - 1) / STEP_X;
        front = S::RANK == 1 ? blockIdx.x * pass.chunk : inner.low[ACC2CUDA_Z] + blockIdx.z * pass.chunk;
        back = min(front + pass.chunk, S::RANK == 1 ? tiles : inner.high[ACC2CUDA_Z]);
        first = front - S::Z::LOW;
        end = back + (rounds - 1) * S::LAG + S::TRAIL;
#pragma unroll 1
        for (int hole = 0; hole < S::HOLES; hole++)
            meets_hole |= S::RANK == 1 || (meets(pass.holes[hole], ACC2CUDA_Z, front, back) &&
                                           meets(pass.holes[hole], ACC2CUDA_X, left(0), left(0) + S::TILE_X));
    }

    // Warps that lie side by side share the sectors at their ends, and a page of memory, if they keep in
    // step.
    __device__ __forceinline__ static void keep_in_step()
    {
        if (S::ABREAST > 1)
            __syncthreads();
    }

    // ---- Rounds

    __device__ __forceinline__ bool makes(int round) const
    {
        return round == 0 || round < rounds;
    }

    __device__ __forceinline__ bool stores_temporaries(int round) const
    {
        return is_last && round == rounds - 1;
    }

    // The plane that the last round leaves when plane z has come in.
    __device__ __forceinline__ int after_rounds(int z) const
    {
        return z - rounds * S::LAG;
    }

    // ---- Where cells are

    __device__ __forceinline__ int left(int z) const
    {
        return min(nominal_left(z), pass.core.high[ACC2CUDA_X] - S::TILE_X);
    }

    // The thread's first row.
    __device__ __forceinline__ int top() const
    {
        return S::RANK < 3 ? 0
                           : min(nominal_top(), pass.core.high[ACC2CUDA_Y] - S::TILE_Y) + warp() * S::ROWS;
    }

    // Where the planes before and after the core are taken from. They are never stored.
    __device__ __forceinline__ int plane(int z) const
    {
        return S::RANK == 1 ? 0 : stencil::nearest_within(pass.core, ACC2CUDA_Z, z);
    }

    // Without neighbours along x, a thread's cells need not be next to each other, and accesses coalesce.
    __device__ __forceinline__ static int column(int k)
    {
        return S::X::BOTH == 0 ? 32 * k + (int)threadIdx.x : S::WIDTH * (int)threadIdx.x + k;
    }

    __device__ __forceinline__ Indices<S::RANK> at(const acc2cuda_placement &placement, int z, int cell) const
    {
        return {placement, plane(z), top() + cell / S::WIDTH, left(z) + column(cell % S::WIDTH)};
    }

    // Which of COUNT elements in each of its rows the thread is to store, as bits. place(j) is where element
    // j lies in the tile's row, whose cells have K elements.
    template <int K, int COUNT, class Place>
    __device__ __forceinline__ auto stored(int z, Place place) const
    {
        const acc2cuda_box &inner = pass.inner;
        acc2cuda_box own = inner;
        own.low[ACC2CUDA_X] = max(inner.low[ACC2CUDA_X], nominal_left(z) + S::X::LOW);
        own.high[ACC2CUDA_X] = min(inner.high[ACC2CUDA_X], nominal_left(z) + S::X::LOW + STEP_X);
        own.low[ACC2CUDA_Y] = max(inner.low[ACC2CUDA_Y], nominal_top() + S::Y::LOW);
        own.high[ACC2CUDA_Y] = min(inner.high[ACC2CUDA_Y], nominal_top() + S::Y::LOW + STEP_Y);
        auto bits = within<K, COUNT>(own, z, place);
        if (S::HOLES > 0 && meets_hole) {
#pragma unroll 1
            for (int hole = 0; hole < S::HOLES; hole++)
                if (S::RANK == 1 || stencil::is_within(pass.holes[hole], ACC2CUDA_Z, z))
                    bits &= ~within<K, COUNT>(pass.holes[hole], z, place);
        }
        return z >= front && z < back ? bits : 0;
    }

    // The cells that count towards a reduction.
    __device__ __forceinline__ unsigned counted(int z) const
    {
        return stored<1, S::WIDTH>(z, [](int k) { return column(k); });
    }

    // ---- Neighbours

    template <int DX, class T>
    __device__ __forceinline__ static Cells<S, T> beside(Cells<S, T> cells)
    {
        Cells<S, T> result;
#pragma unroll
        for (int cell = 0; cell < S::CELLS; cell++) {
            int k = cell % S::WIDTH + DX, lanes = (k + 32 * S::WIDTH) / S::WIDTH - 32;
            T value = cells(cell + DX - lanes * S::WIDTH);
            result(cell) = lanes > 0   ? (T)__shfl_down_sync(~0U, +value, lanes)
                           : lanes < 0 ? (T)__shfl_up_sync(~0U, +value, -lanes)
                                       : value;
        }
        return result;
    }

    // Lets the other warps see the rows that they will ask for, up to REACH away. `offset` is where those lie
    // in the buffer.
    template <int REACH, class T>
    __device__ __forceinline__ void publish(int offset, Cells<S, T> cells) const
    {
#pragma unroll
        for (int cell = 0; cell < S::CELLS; cell++)
            if (cell / S::WIDTH < REACH || cell / S::WIDTH >= S::ROWS - REACH)
                exchanged<T>(offset, warp(), cell) = cells(cell);
    }

    // Stages take the two buffers in turn. So one is written again only after the next barrier, which every
    // warp reaches with its reads done.
    __device__ __forceinline__ void begin_exchange()
    {
        buffer = S::EXCHANGE - buffer;
    }

    template <int DY, class T>
    __device__ __forceinline__ Cells<S, T> across(int offset, Cells<S, T> cells) const
    {
        Cells<S, T> result;
#pragma unroll
        for (int cell = 0; cell < S::CELLS; cell++) {
            int row = cell / S::WIDTH + DY, warps = (row + 32 * S::ROWS) / S::ROWS - 32;
            int theirs = cell + (DY - warps * S::ROWS) * S::WIDTH;
            result(cell) = warps ? exchanged<T>(offset, min(max(warp() + warps, 0), S::WARPS - 1), theirs)
                                 : cells(theirs);
        }
        return result;
    }

    template <class T>
    __device__ __forceinline__ static T *staging()
    {
        return (T *)(dynamic_shared<char>() + 2 * S::EXCHANGE + warp() * S::STAGING);
    }

  private:
    static constexpr int STEP_X = S::TILE_X - S::X::BOTH, STEP_Y = S::TILE_Y - S::Y::BOTH;
    int rounds;
    bool is_last, meets_hole = false;
    int buffer = 0;

    __device__ __forceinline__ static int warp()
    {
        return S::WARPS > 1 ? threadIdx.y : 0;
    }

    // The last tile along an axis moves back from here, to stay within the core.
    __device__ __forceinline__ int nominal_left(int z) const
    {
        return pass.core.low[ACC2CUDA_X] +
               (S::RANK == 1 ? z : (int)blockIdx.x * S::ABREAST + warp() % S::ABREAST) * STEP_X;
    }

    __device__ __forceinline__ int nominal_top() const
    {
        return pass.core.low[ACC2CUDA_Y] + (int)blockIdx.y * STEP_Y;
    }

    __device__ __forceinline__ static bool meets(const acc2cuda_box &box, int axis, int low, int high)
    {
        return box.low[axis] < high && low < box.high[axis];
    }

    template <int K, int COUNT, class Place>
    __device__ __forceinline__ unsigned within(const acc2cuda_box &box, int z, Place place) const
    {
        static_assert(S::ROWS * COUNT <= 32, "a word has a bit for each element");
        int low = K * min(max(box.low[ACC2CUDA_X] - left(z), 0), S::TILE_X);
        int high = K * min(max(box.high[ACC2CUDA_X] - left(z), 0), S::TILE_X);
        unsigned bits = 0;
#pragma unroll
        for (int element = 0; element < S::ROWS * COUNT; element++)
            if (stencil::is_within(place(element % COUNT), low, high) &&
                (S::RANK < 3 || stencil::is_within(box, ACC2CUDA_Y, top() + element / COUNT)))
                bits |= 1U << element;
        return bits;
    }

    template <class T>
    __device__ __forceinline__ T &exchanged(int offset, int owner, int cell) const
    {
        return (
            (T *)(dynamic_shared<char>() + buffer + offset))[(owner * S::CELLS + cell) * 32 + threadIdx.x];
    }
};

} // namespace acc2cuda::chain

#endif
