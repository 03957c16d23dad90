/* Matrix products on register tiles. A generated kernel gives its loop's other work as a lambda:
 *
 *     product.for_each_total([&](long batch, long i, long j, float total) { c[i * n + j] = total; });
 */
#ifndef ACC2CUDA_CONTRACTION_CUH
#define ACC2CUDA_CONTRACTION_CUH

/* The parts rely on these, and include nothing above their own folder. */
#include "operators.cuh"
#include "runtime.cuh"

#include "contraction/tile.cuh"

namespace acc2cuda
{
namespace contraction
{
/* Tiles of 64 x 64 were the quickest from n = 768 up, since several blocks on a multiprocessor hide each
 * other's barriers; they also fit in the shared memory of every target. */
template <class T, class Sum, Order left, Order right, bool tensor_cores>
struct Tuned {
    using type = Tile<T, ScalarCore<T, 32, 64>, 2, 1, 16, 3, left, right>;
};

template <class T, Order left, Order right, bool tensor_cores>
struct Tuned<T, double, left, right, tensor_cores> {
    using type = Tile<T, TensorCore<32, 32, tensor_cores>, 2, 2, 16, 3, left, right>;
};
} // namespace contraction

/* For __launch_bounds__. */
template <class Sum>
constexpr int product_threads = contraction::Tuned<Sum, Sum, along, along, false>::type::threads;
template <class Sum>
constexpr int product_blocks = sizeof(Sum) == 8 ? 3 : 4;

/* Whether scaling a total gives, but for rounding, what scaling each of its terms would. If not, the kernel
 * adds up that element's terms as the source does. */
template <class T, class... Scale>
__device__ inline bool can_scale(T total, Scale... factors)
{
    constexpr bool is_float = sizeof(T) == 4;
    constexpr T largest = is_float ? __FLT_MAX__ : __DBL_MAX__,
                smallest = is_float ? __FLT_MIN__ : __DBL_MIN__;
    constexpr T precision = is_float ? 0x1p24 : 0x1p53, extreme = is_float ? 0x1p48 : 0x1p400;
    auto size = [](auto number) { return number < 0 ? -number : number; };
    auto is_moderate = [&](auto number) {
        return number == 0 || (size(number) >= 1 / extreme && size(number) <= extreme);
    };
    /* An extreme factor is there to bring terms into range, or takes them out of it. */
    T scale = 1;
    if (!((is_moderate(factors) && is_moderate(scale *= (T)factors)) && ...))
        return false;
    /* Terms that have underflowed must not be magnified. Zeros are too common to be added up again, and are
     * trusted while what they may have lost stays below the normal numbers. */
    bool has_lost_terms = size(total) < smallest * precision && size(scale) > (total == 0 ? precision : 1);
    return !has_lost_terms && size(scale * total) <= largest;
}

template <class T>
inline contraction::Operand<T> operand(const T *origin, long stride, long batch_stride)
{
    return {origin, stride, batch_stride};
}

/* The factors are of type T. Their products are added up in Sum, which is T or double. */
template <class T, class Sum, Order left_order, Order right_order, bool tensor_cores>
struct MatrixProduct : contraction::Problem<T> {
    using Tile = typename contraction::Tuned<T, Sum, left_order, right_order, tensor_cores>::type;

    MatrixProduct(contraction::Operand<T> left, contraction::Operand<T> right, long rows, long columns,
                  long terms, long batches)
        : contraction::Problem<T>{left, right, rows, columns, terms, batches}
    {
    }

    /* Whether tiles beat a thread for each element: they must be fairly full, and enough to share out. */
    bool suits_tiles(acc2cuda_region *region) const
    {
        constexpr long narrowest = 24, fewest_terms = 16, most = 1L << 30;
        long rows = this->rows, columns = this->columns, terms = this->terms;
        if (rows < narrowest || columns < narrowest || terms < fewest_terms || terms > most)
            return false;
        double tiles = (double)rows * columns * this->batches / (Tile::rows * Tile::columns);
        return tiles * (sizeof(Sum) == 8 ? 8 : 4) >= acc2cuda_facts(region)->multiprocessors &&
               tiles < most / 16;
    }

    template <class... Parameters>
    void launch(acc2cuda_region *region, void (*kernel)(MatrixProduct, Parameters...),
                typename detail::Given<Parameters>::type... arguments) const
    {
        acc2cuda::launch(region, kernel, (unsigned)Tile::count(*this), Tile::threads, Tile::shared_bytes,
                         *this, arguments...);
    }

    /* Calls finish(batch, row, column, total) for each element of this block's tile. */
    template <class Finish>
    __device__ __forceinline__ void for_each_total(Finish finish) const
    {
        Tile::run(*this, finish);
    }

    /* The same, where is_wanted(row, column) holds, which is on one side of a diagonal. */
    template <class Wanted, class Finish>
    __device__ __forceinline__ void for_each_total_where(Wanted is_wanted, Finish finish) const
    {
        auto corner = Tile::corner_of_block(*this);
        long top = corner.row, bottom = (top + Tile::rows < this->rows ? top + Tile::rows : this->rows) - 1;
        long left = corner.column,
             right = (left + Tile::columns < this->columns ? left + Tile::columns : this->columns) - 1;
        if (!is_wanted(top, right) && !is_wanted(bottom, left))
            return;
        Tile::run(*this, [&](long batch, long row, long column, auto total) {
            if (is_wanted(row, column))
                finish(batch, row, column, total);
        });
    }
};
} // namespace acc2cuda

#endif
