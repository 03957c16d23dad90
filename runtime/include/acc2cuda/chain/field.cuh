// A field's way between global memory and a thread's registers. Cells with several components, such as
// structs, are read and written as whole rows, and change hands in shared memory. Copying planes straight to
// shared memory, two ahead, was measured to be no faster.
#ifndef ACC2CUDA_CHAIN_FIELD_CUH
#define ACC2CUDA_CHAIN_FIELD_CUH

#include <acc2cuda/chain/tile.cuh>

namespace acc2cuda::chain
{

// One plane of a field whose cells have K components.
template <class S, class T, int K>
class Field
{
  public:
    __device__ __forceinline__ Field(const Tile<S> &tile, const acc2cuda_field &field)
        : tile(tile), field(field)
    {
    }

    __device__ __forceinline__ Cells<S, T> &operator()(int component) { return components[component]; }

    __device__ __forceinline__ void set(int component, const Cells<S, T> &cells)
    {
        components[component] = cells;
    }

    // Starts plane z on its way.
    __device__ __forceinline__ void request(int z) { read(incoming, z); }

    // Takes in plane z, which was requested, and requests the next.
    __device__ __forceinline__ void advance(int z)
    {
        distribute(incoming);
        request(z + 1);
        if constexpr (S::RANK == 3)
            fetch(z + 2);
    }

    __device__ __forceinline__ void store(int z)
    {
        unsigned wanted = stored<STAGES_STORES>(z);
#pragma unroll
        for (int r = 0; r < S::ROWS; r++) {
            if constexpr (STAGES_STORES) {
                __syncwarp();
#pragma unroll
                for (int j = 0; j < COUNT; j++)
                    staged(Tile<S>::column(j / K) * K + j % K) = components[j % K](r * S::WIDTH + j / K);
                __syncwarp();
            }
            T *first = (T *)element_at(field.target, z, r, place<STAGES_STORES>(0));
#pragma unroll
            for (int j = 0; j < COUNT; j++)
                stencil::store_if(wanted & 1U << (r * COUNT + j), first + j * apart(STAGES_STORES),
                                  STAGES_STORES ? staged(place<true>(j))
                                                : components[0](r * S::WIDTH + j / K));
        }
    }

  private:
    static constexpr int COUNT = S::WIDTH * K; // the elements of a row that a thread moves
    // Stores to parts of sectors cost far more than loads, which the first-level cache joins.
    static constexpr bool STAGES_LOADS = K > 1, STAGES_STORES = K > 1 || (S::WIDTH > 1 && S::X::BOTH > 0);
    using Elements = T[S::ROWS][COUNT];

    const Tile<S> &tile;
    const acc2cuda_field &field;
    Cells<S, T> components[K] = {};
    Elements incoming = {};

    __device__ __forceinline__ static constexpr int apart(bool is_staged)
    {
        return is_staged || S::X::BOTH == 0 ? 32 : 1;
    }

    template <bool IS_STAGED>
    __device__ __forceinline__ static int place(int j)
    {
        return IS_STAGED ? 32 * j + (int)threadIdx.x : Tile<S>::column(j);
    }

    template <bool IS_STAGED>
    __device__ __forceinline__ unsigned stored(int z) const
    {
        return tile.template stored<K, COUNT>(z, [](int j) { return place<IS_STAGED>(j); });
    }

    // A distance between the lanes' cells that four divides would have them meet in a few banks.
    __device__ __forceinline__ static T &staged(int element)
    {
        constexpr int DISTANCE = S::X::BOTH == 0 ? K : COUNT;
        return Tile<S>::template staging<T>()[element + (DISTANCE % 4 ? 0 : (unsigned)element / 32)];
    }

    // An element of the tile's row, in the thread's row r.
    __device__ __forceinline__ const T *element_at(const void *origin, int z, int r, int place) const
    {
        const T *column = (const T *)origin +
                          ((S::RANK < 3 ? 0 : (tile.top() + r) * field.pitch) + tile.left(z) * K + place);
        return (const T *)((const char *)column + (long)tile.plane(z) * field.plane * (long)sizeof(T));
    }

    // Warps that meet at barriers all wait for their loads at once. Elsewhere this only crowds the cache.
    __device__ __forceinline__ void fetch(int z) const
    {
        constexpr int SECTOR = 32 / sizeof(T);
#pragma unroll
        for (int r = 0; r < S::ROWS; r++)
#pragma unroll
            for (int line = 0; line < COUNT; line += SECTOR) {
                int place = 32 * line + (int)threadIdx.x * (COUNT - line < SECTOR ? COUNT - line : SECTOR);
                stencil::fetch_if(z < tile.back + S::Z::HIGH, element_at(field.source, z, r, place));
            }
    }

    __device__ __forceinline__ void read(Elements &elements, int z) const
    {
        unsigned wanted = S::IS_POINTWISE ? stored<STAGES_LOADS>(z) : 0;
#pragma unroll
        for (int r = 0; r < S::ROWS; r++) {
            const T *first = element_at(field.source, z, r, place<STAGES_LOADS>(0));
#pragma unroll
            for (int j = 0; j < COUNT; j++)
                elements[r][j] = S::IS_POINTWISE ? stencil::load_if(wanted & 1U << (r * COUNT + j),
                                                                    first + j * apart(STAGES_LOADS), T(1))
                                                 : stencil::load_if(1, first + j * apart(STAGES_LOADS), T());
        }
    }

    __device__ __forceinline__ void distribute(const Elements &elements)
    {
#pragma unroll
        for (int r = 0; r < S::ROWS; r++) {
            if constexpr (STAGES_LOADS) {
                __syncwarp();
#pragma unroll
                for (int j = 0; j < COUNT; j++)
                    staged(place<true>(j)) = elements[r][j];
                __syncwarp();
            }
#pragma unroll
            for (int j = 0; j < COUNT; j++)
                components[j % K](r * S::WIDTH + j / K) =
                    STAGES_LOADS ? staged(Tile<S>::column(j / K) * K + j % K) : elements[r][j];
        }
    }
};

} // namespace acc2cuda::chain

#endif
