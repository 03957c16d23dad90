/* Matrix products on register tiles. A generated kernel gives its loop's other work as a lambda:
 *
 *     using Tiles = acc2cuda::ProductTiles<float, acc2cuda::along, acc2cuda::across, true>;
 *     Tiles::run(product, [&](long batch, long i, long j, float total) { c[i * n + j] = total; });
 */
#ifndef ACC2CUDA_CONTRACTION_CUH
#define ACC2CUDA_CONTRACTION_CUH

#include "contraction/tile.cuh"

namespace acc2cuda
{
namespace contraction
{
/* Tiles of 64 x 64 were the quickest from n = 768 up, since several blocks on a multiprocessor hide each
 * other's barriers; they also fit in the shared memory of every target. */
template <class T, Order left, Order right, bool tensor_cores>
struct Tuned {
    using type = Tile<T, ScalarCore<T, 32, 64>, 2, 1, 16, 3, left, right>;
};

template <Order left, Order right, bool tensor_cores>
struct Tuned<double, left, right, tensor_cores> {
    using type = Tile<double, TensorCore<32, 32, tensor_cores>, 2, 2, 16, 3, left, right>;
};
} // namespace contraction

template <class T, Order left, Order right, bool tensor_cores>
struct ProductTiles : contraction::Tuned<T, left, right, tensor_cores>::type {
    static constexpr int resident_blocks = sizeof(T) == 8 ? 3 : 4;

    /* Whether tiles beat a thread for each element: they must be fairly full, and enough to share out. */
    static bool suit(acc2cuda_region *region, const Product<T> &product)
    {
        constexpr long narrowest = 24, fewest_terms = 16, most = 1L << 30;
        if (product.rows < narrowest || product.columns < narrowest || product.terms < fewest_terms ||
            product.rows > most || product.columns > most || product.terms > most)
            return false;
        double elements = (double)product.rows * product.columns * product.batches;
        double tiles = elements / (ProductTiles::rows * ProductTiles::columns);
        return tiles * (sizeof(T) == 8 ? 8 : 4) >= acc2cuda_facts(region)->multiprocessors &&
               tiles < most / 16;
    }

    template <class... Parameters>
    static void launch(acc2cuda_region *region, void (*kernel)(Product<T>, Parameters...),
                       const Product<T> &product, typename detail::Given<Parameters>::type... arguments)
    {
        acc2cuda::launch(region, kernel, (unsigned)ProductTiles::count(product), ProductTiles::threads,
                         ProductTiles::shared_bytes, product, arguments...);
    }
};

template <class T>
inline Operand<T> operand(const T *origin, long stride, long batch_stride)
{
    return {origin, stride, batch_stride};
}

template <class T>
inline Product<T> product(Operand<T> left, Operand<T> right, long rows, long columns, long terms,
                          long batches)
{
    return {left, right, rows, columns, terms, batches};
}
} // namespace acc2cuda

#endif
