// The points that a loop nest visits, as its launcher works them out.
#ifndef ACC2CUDA_STENCIL_BOX_CUH
#define ACC2CUDA_STENCIL_BOX_CUH

#include <acc2cuda/runtime.cuh>
#include <acc2cuda/stencil/steps.h>

namespace acc2cuda::stencil
{

// Its axes are counted by loop, outermost first.
struct Box {
    int rank;
    long low[3], high[3];

    // Which of the three axes of pass.h a loop runs along.
    int axis_of(int loop) const { return loop == rank - 1 ? ACC2CUDA_X : loop; }

    // These leave out what a condition on one index rules out, if that is at an end.
    Box from(int loop, long first) const
    {
        Box box = *this;
        box.low[loop] = first > low[loop] ? first : low[loop];
        return box;
    }
    Box below(int loop, long end) const
    {
        Box box = *this;
        box.high[loop] = end < high[loop] ? end : high[loop];
        return box;
    }
    Box without(int loop, long index) const
    {
        return index == low[loop]        ? from(loop, index + 1)
               : index == high[loop] - 1 ? below(loop, index)
                                         : *this;
    }
    bool has(int loop, long index) const { return index >= low[loop] && index < high[loop]; }

    bool is_empty() const
    {
        for (int loop = 0; loop < rank; loop++)
            if (low[loop] >= high[loop])
                return true;
        return false;
    }

    // Whether kernels can count its points, and some more around it, with an int.
    bool is_modest() const
    {
        for (int loop = 0; loop < rank; loop++)
            if (low[loop] < -(1L << 29) || high[loop] > (3L << 29))
                return false;
        return !is_empty();
    }

    acc2cuda_box on_three_axes() const
    {
        acc2cuda_box box = {{0, 0, 0}, {1, 1, 1}};
        for (int loop = 0; loop < rank; loop++) {
            box.low[axis_of(loop)] = (int)low[loop];
            box.high[axis_of(loop)] = (int)high[loop];
        }
        return box;
    }
};

// A value that an index is compared with, or starts or ends at. One that no long holds, or only just, is
// moved nearer, but stays far beyond any modest box.
template <class T>
inline long mark(T value)
{
    const long far = 1L << 62;
    double rough = (double)value;
    return rough >= 0x1p62 ? far : rough <= -0x1p62 ? -far : (long)value;
}

// From the first index and the end of each loop.
template <class... Bounds>
inline Box box(Bounds... bounds)
{
    const long values[] = {(long)bounds...};
    Box box = {sizeof...(Bounds) / 2, {}, {}};
    for (int loop = 0; loop < box.rank; loop++) {
        box.low[loop] = values[2 * loop];
        box.high[loop] = values[2 * loop + 1];
    }
    return box;
}

// `strides` are those of every loop but the last, in elements.
template <class... Strides>
inline acc2cuda_grid grid_of(const Box &box, Strides... strides)
{
    const long values[] = {(long)strides..., 0, 0};
    acc2cuda_box points = box.on_three_axes();
    return {points, points, points, values[0], values[1]};
}

// Offers a nest that only copies to the steps that are held. Origins come in pairs: target, source.
template <class T, class... Origins>
inline bool hold_copies(acc2cuda_region *region, const Box &box, acc2cuda_grid grid, Origins... origins)
{
    void *const addresses[] = {(void *)origins...};
    return box.is_modest() &&
           acc2cuda_hold_copies(region, &grid, sizeof(T), addresses, sizeof...(Origins) / 2);
}

// The address of point zero, which need not lie within the array.
template <class T>
inline T *origin(const volatile void *array, long offset = 0)
{
    return (T *)((size_t)array + offset * sizeof(T));
}

} // namespace acc2cuda::stencil

#endif
