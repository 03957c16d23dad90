#include <acc2cuda/runtime.cuh>

static int wrong;

// An index with `values` different values is back at its start after that many steps.
template <class Index, class Bound, class Test>
static void compare(long count, Index first, Bound bound, Index step, long values, Test holds)
{
    long trips = 0;
    for (Index i = first; trips < values && holds((Bound)i, bound); trips++)
        i = (Index)((unsigned __int128)i + (unsigned __int128)step);
    if (count != (trips == values ? 0 : trips) && wrong++ < 10)
        printf("%ld, not %ld, from %ld to %ld by %ld\n", count, trips, (long)first, (long)bound, (long)step);
}

template <class Index, class Bound>
static void compare_tests(Index first, Bound bound, Index step, long values)
{
    using namespace acc2cuda::count;
    compare(below(first, bound, step), first, bound, step, values, [](Bound i, Bound n) { return i < n; });
    compare(up_to(first, bound, step), first, bound, step, values, [](Bound i, Bound n) { return i <= n; });
    compare(above(first, bound, step), first, bound, step, values, [](Bound i, Bound n) { return i > n; });
    compare(down_to(first, bound, step), first, bound, step, values, [](Bound i, Bound n) { return i >= n; });
    compare(until(first, bound, step), first, bound, step, values, [](Bound i, Bound n) { return i != n; });
}

// The values are 8-bit ones, in the top byte of the index.
template <class Index, class Bound>
static void compare_all()
{
    const int shift = 8 * ((int)sizeof(Index) - 1);
    const int edges[] = {-129, -128, -127, -2, -1, 0, 1, 2, 50, 126, 127, 128, 200, 254, 255, 256};
    auto scaled = [=](int value) { return (__int128)value * ((__int128)1 << shift); };
    for (int first : edges)
        for (int bound : edges)
            for (int step = 0; step < 256; step++)
                compare_tests((Index)scaled(first), (Bound)scaled(bound), (Index)scaled(step), 256);
}

extern "C" int count_wrong_counts()
{
    compare_all<unsigned char, int>();
    compare_all<signed char, int>();
    compare_all<signed char, unsigned>();
    compare_all<unsigned, long>();
    compare_all<long, long>();
    compare_all<unsigned long, unsigned long>();
    return wrong;
}
