// The iterations of `for (Index i = first; i < bound; i += step)` and its kin, where the index may wrap
// around before the loop ends. A loop that would never end counts as 0: a launcher may ask about one that the
// program does not reach.
#ifndef ACC2CUDA_COUNT_CUH
#define ACC2CUDA_COUNT_CUH

namespace acc2cuda
{
namespace count
{

template <bool IS_WIDE>
struct Unsigned {
    using type = unsigned long;
};
template <>
struct Unsigned<true> {
    using type = unsigned __int128;
};

// The values of an index, numbered from 0 in the order that a comparison with a Bound gives them.
template <class Index, class Bound>
struct Circle {
    using Place = typename Unsigned<(sizeof(Index) > sizeof(long))>::type;
    static constexpr Place LAST = ~(Place)0 >> 8 * (sizeof(Place) - sizeof(Index));
    static constexpr Place ZERO = (Bound)(Index)-1 < (Bound)1 ? LAST / 2 + 1 : 0;
    static constexpr bool IS_WHOLE = (Bound)1 / 2 == 0;

    __host__ __device__ static Place place(Index value) { return ((Place)value + ZERO) & LAST; }

    __host__ __device__ static bool is_below(Place at, Bound bound, bool or_equal)
    {
        Bound value = (Bound)(Index)(at - ZERO);
        return or_equal ? value <= bound : value < bound;
    }

    // Place 0 is below the bound, and the last one is not.
    __host__ __device__ static Place last_below(Bound bound, bool or_equal)
    {
        if (IS_WHOLE && (Bound)(Index)bound == bound)
            return place((Index)bound) - !or_equal;
        Place low = 0, high = LAST;
        while (high - low > 1) {
            Place middle = low + (high - low) / 2;
            (is_below(middle, bound, or_equal) ? low : high) = middle;
        }
        return low;
    }

    __host__ __device__ static Place fewer(Place a, Place b) { return a < b ? a : b; }

    // The steps until the index first lies between those places, where it does not start. Some number of
    // steps moves it `up`, and another `down`; Euclid's algorithm finds ever shorter moves, in the order that
    // they occur, and each is taken while it does not overshoot.
    __host__ __device__ static long steps(Index first, Place step, Place low, Place high)
    {
        Place at = (place(first) - low) & LAST, width = high - low;
        Place up = step & LAST, down = -step & LAST, up_steps = 1, down_steps = 1, total = 0;
        if (up == 0)
            return 0;
        if (up < down && up - 1 <= width)
            return (long)((LAST - at) / up + 1);
        while (at > width) {
            if (down <= at) {
                Place moves = fewer(at / down, (at - width - 1) / down + 1);
                at -= moves * down, total += moves * down_steps;
            } else if (up < down) {
                Place moves = fewer((down - 1) / up, (down - at - 1) / up + 1);
                down -= moves * up, down_steps += moves * up_steps;
            } else if (up > down) {
                Place moves = (up - 1) / down;
                up -= moves * down, up_steps += moves * down_steps;
            } else {
                return 0;
            }
        }
        return (long)total;
    }

    __host__ __device__ static long below(Index first, Bound bound, Place step, bool or_equal)
    {
        if (!is_below(place(first), bound, or_equal) || is_below(LAST, bound, or_equal))
            return 0;
        return steps(first, step, last_below(bound, or_equal) + 1, LAST);
    }

    __host__ __device__ static long above(Index first, Bound bound, Place step, bool or_equal)
    {
        if (is_below(place(first), bound, !or_equal) || !is_below(0, bound, !or_equal))
            return 0;
        return steps(first, step, 0, last_below(bound, !or_equal));
    }
};

// i < bound
template <class Index, class Bound, class Step>
__host__ __device__ inline long below(Index first, Bound bound, Step step)
{
    return Circle<Index, Bound>::below(first, bound, step, false);
}

// i <= bound
template <class Index, class Bound, class Step>
__host__ __device__ inline long up_to(Index first, Bound bound, Step step)
{
    return Circle<Index, Bound>::below(first, bound, step, true);
}

// i > bound
template <class Index, class Bound, class Step>
__host__ __device__ inline long above(Index first, Bound bound, Step step)
{
    return Circle<Index, Bound>::above(first, bound, step, false);
}

// i >= bound
template <class Index, class Bound, class Step>
__host__ __device__ inline long down_to(Index first, Bound bound, Step step)
{
    return Circle<Index, Bound>::above(first, bound, step, true);
}

// i != bound
template <class Index, class Bound, class Step>
__host__ __device__ inline long until(Index first, Bound bound, Step step)
{
    using Values = Circle<Index, Bound>;
    if ((Bound)first == bound || (Bound)(Index)bound != bound)
        return 0;
    return Values::steps(first, step, Values::place((Index)bound), Values::place((Index)bound));
}

// The whole number that stands for a floating bound. No index passes a test against NaN.
__host__ __device__ inline long whole(double bound, bool rounds_up, bool counts_up)
{
    const long far = 1L << 62;
    if (!(bound > -0x1p62 && bound < 0x1p62))
        return bound > 0 || (bound != bound && !counts_up) ? far : -far;
    long truncated = (long)bound;
    return rounds_up ? truncated + ((double)truncated < bound) : truncated - ((double)truncated > bound);
}

} // namespace count
} // namespace acc2cuda

#endif
