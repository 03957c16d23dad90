// A field's way between global memory and a thread's registers. Cells with several components, such as
// structs, are read and written as whole rows, and change hands in shared memory.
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

    __device__ __forceinline__ void set(int component, const Cells<S, T> &cells) { components[component] = cells; }

    // Starts plane z on its way.
    __device__ __forceinline__ void request(int z) { read(incoming, z); }

    // Takes in plane z, which was requested, and requests the next.
    __device__ __forceinline__ void advance(int z)
    {
        distribute(incoming);
        request(z + 1);
        // One plane in flight for each warp does not fill the memory's pipeline.
        constexpr int AHEAD = S::RANK < 3 ? 4 : 2;
#pragma unroll
        for (int r = 0; r < S::ROWS; r++)
#pragma unroll
            for (int line = 0; line < COUNT; line += 32 / sizeof(T))
                stencil::fetch_if(z + AHEAD < tile.back + S::Z::HIGH,
                                  row(field.source, z + AHEAD, r) + 32 * line +
                                      threadIdx.x * min(COUNT - line, (int)(32 / sizeof(T))));
    }

    __device__ __forceinline__ void store(int z)
    {
        unsigned wanted = stored(z);
#pragma unroll
        for (int r = 0; r < S::ROWS; r++) {
            if constexpr (K > 1) {
                __syncwarp();
#pragma unroll
                for (int j = 0; j < COUNT; j++)
                    staged(Tile<S>::column(j / K) * K + j % K) = components[j % K](r * S::WIDTH + j / K);
                __syncwarp();
            }
#pragma unroll
            for (int j = 0; j < COUNT; j++)
                stencil::store_if(wanted & 1U << (r * COUNT + j), (T *)row(field.target, z, r) + place(j),
                                  K > 1 ? staged(place(j)) : components[0](r * S::WIDTH + j / K));
        }
    }

  private:
    static constexpr int COUNT = S::WIDTH * K; // the elements of a row that a thread moves
    using Elements = T[S::ROWS][COUNT];

    const Tile<S> &tile;
    const acc2cuda_field &field;
    Cells<S, T> components[K] = {};
    Elements incoming = {};

    __device__ __forceinline__ static int place(int j)
    {
        return K > 1 ? 32 * j + (int)threadIdx.x : Tile<S>::column(j);
    }

    __device__ __forceinline__ unsigned stored(int z) const
    {
        return tile.template stored<K, COUNT>(z, [](int j) { return place(j); });
    }

    // An even distance between the lanes' cells would have them meet in a few banks.
    __device__ __forceinline__ static T &staged(int element)
    {
        constexpr int DISTANCE = S::X::BOTH == 0 ? K : COUNT;
        return Tile<S>::template staging<T>()[element + (DISTANCE % 2 ? 0 : element / 32)];
    }

    // The first element of the tile in the thread's row r.
    __device__ __forceinline__ const T *row(const void *origin, int z, int r) const
    {
        return (const T *)origin + (long)tile.plane(z) * field.plane +
               ((S::RANK < 3 ? 0 : (tile.top() + r) * field.pitch) + tile.left(z) * K);
    }

    __device__ __forceinline__ void read(Elements &elements, int z) const
    {
        unsigned wanted = S::IS_POINTWISE ? stored(z) : 0;
#pragma unroll
        for (int r = 0; r < S::ROWS; r++)
#pragma unroll
            for (int j = 0; j < COUNT; j++) {
                const T *element = row(field.source, z, r) + place(j);
                elements[r][j] = S::IS_POINTWISE
                                     ? stencil::load_if(wanted & 1U << (r * COUNT + j), element, T(1))
                                     : stencil::load_if(1, element, T());
            }
    }

    __device__ __forceinline__ void distribute(const Elements &elements)
    {
#pragma unroll
        for (int r = 0; r < S::ROWS; r++) {
            if constexpr (K > 1) {
                __syncwarp();
#pragma unroll
                for (int j = 0; j < COUNT; j++)
                    staged(place(j)) = elements[r][j];
                __syncwarp();
            }
#pragma unroll
            for (int j = 0; j < COUNT; j++)
                components[j % K](r * S::WIDTH + j / K) =
                    K > 1 ? staged(Tile<S>::column(j / K) * K + j % K) : elements[r][j];
        }
    }
};

} // namespace acc2cuda::chain

#endif
