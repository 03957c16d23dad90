// How a launcher describes one step of a time loop to the runtime: the typed forms of steps.h.
#ifndef ACC2CUDA_STENCIL_STEPS_CUH
#define ACC2CUDA_STENCIL_STEPS_CUH

#include <acc2cuda/stencil/divide.cuh>
#include <acc2cuda/stencil/move.cuh>
#include <acc2cuda/stencil/shape.cuh>

namespace acc2cuda::stencil
{
namespace detail
{
using acc2cuda::detail::Given;

// A parameter of a fused kernel, from the bytes that each step left for it.
template <class P>
struct Parameter {
    using Value = P;
    static constexpr bool MAY_CHANGE = false;
    static P from(const acc2cuda_arguments *const *steps, size_t offset)
    {
        alignas(P) unsigned char bytes[sizeof(P)];
        __builtin_memcpy(bytes, steps[0]->bytes + offset, sizeof(P));
        return *__builtin_launder((P *)bytes);
    }
};

template <class T, int DEPTH>
struct Parameter<PerStep<T, DEPTH>> {
    using Value = T;
    static constexpr bool MAY_CHANGE = true;
    static PerStep<T, DEPTH> from(const acc2cuda_arguments *const *steps, size_t offset)
    {
        PerStep<T, DEPTH> all;
        for (int step = 0; step < DEPTH; step++)
            all.values[step] = Parameter<T>::from(steps + step, offset);
        return all;
    }
};

// One step's values for these parameters, one after the other in an acc2cuda_arguments.
template <class... P>
struct Packed {
    static constexpr size_t BYTES = (sizeof(typename Parameter<P>::Value) + ... + 0);

    static void pack(acc2cuda_arguments &packed, const typename Parameter<P>::Value &...values)
    {
        [[maybe_unused]] unsigned char *next = packed.bytes;
        ((__builtin_memcpy(next, (const void *)&values, sizeof values), next += sizeof values), ...);
    }

    static int agree(const acc2cuda_arguments *a, const acc2cuda_arguments *b)
    {
        size_t offset = 0;
        [[maybe_unused]] auto same = [&](bool may_change, size_t size) {
            offset += size;
            return may_change || !__builtin_memcmp(a->bytes + offset - size, b->bytes + offset - size, size);
        };
        return (same(Parameter<P>::MAY_CHANGE, sizeof(typename Parameter<P>::Value)) && ...);
    }

    template <class Use>
    static void unpack([[maybe_unused]] const acc2cuda_arguments *const *steps, Use use)
    {
        struct InOrder { // braces evaluate from left to right
            InOrder(Use &use, P... values) { use(values...); }
        };
        [[maybe_unused]] size_t end = 0;
        InOrder{use, Parameter<P>::from(steps, (end += sizeof(typename Parameter<P>::Value)) -
                                                   sizeof(typename Parameter<P>::Value))...};
    }
};

template <class T>
constexpr bool IS_FLOATING = (double)T(0.5) == 0.5;

template <class T>
bool is_usable(const T &)
{
    return true;
}

template <class T>
bool is_usable(const Divisor<T> &divisor)
{
    return divisor.is_usable();
}

template <class S, class... P>
void launch_fused(acc2cuda_region *region, const void *function, const acc2cuda_pass *pass,
                  const unsigned blocks[3], const acc2cuda_arguments *const *steps)
{
    Packed<P...>::unpack(steps, [&](P... values) {
        launch(region, (void (*)(acc2cuda_pass, P...))function, dim3(blocks[0], blocks[1], blocks[2]),
               dim3(32, S::WARPS), S::SHARED_BYTES, *pass, values...);
    });
}

template <class... P>
void launch_plain(acc2cuda_region *region, const void *function, const acc2cuda_arguments *arguments)
{
    Packed<P...>::unpack(
        &arguments, [&](P... values) { ((void (*)(acc2cuda_region *, P...))function)(region, values...); });
}
} // namespace detail

template <class T>
class Step
{
  public:
    // Grids are given by their origins and strides.
    template <class... Strides>
    Step(acc2cuda_region *region, const Box &interior, T *target, Strides... strides)
        : region(region), is_usable(interior.is_modest())
    {
        step.grid = grid_of(interior, strides...);
        step.element_size = sizeof(T);
        step.target = target;
        step.previous = nullptr;
        step.input_count = 0;
        step.move = move<T>;
    }

    template <class... Strides>
    void reads(T *source, Strides... strides)
    {
        step.source = source;
        assumes(has_strides(strides...));
    }

    template <class... Strides>
    void reads_previous(T *previous, Strides... strides)
    {
        step.previous = previous;
        assumes(has_strides(strides...));
    }

    template <class... Strides>
    void reads_grid(const volatile void *array, long start, int radius, Strides... strides)
    {
        if (has_strides(strides...))
            step.inputs[step.input_count++] = {origin<T>(array, start), radius, 0};
        else
            reads_any_of(array);
    }

    // For a grid that the source's values decide whether to read. Those of a halo may decide otherwise.
    template <class... Strides>
    void reads_whole_grid(const volatile void *array, long start, int radius, Strides... strides)
    {
        reads_grid(array, start, radius, strides...);
        step.inputs[step.input_count - 1].must_be_whole = 1;
    }

    void reads_any_of(const volatile void *data)
    {
        step.inputs[step.input_count++] = {(const void *)data, -1, 0};
    }

    // The source is read around these points: for each loop, from one offset to another.
    template <class... Offsets>
    void reaches(const Box &points, Offsets... offsets)
    {
        const int values[] = {offsets...};
        acc2cuda_box &reach = step.grid.reach;
        for (int loop = 0; loop < points.rank && !points.is_empty(); loop++) {
            int axis = points.axis_of(loop);
            long low = points.low[loop] + values[2 * loop], high = points.high[loop] + values[2 * loop + 1];
            reach.low[axis] = low < reach.low[axis] ? (int)low : reach.low[axis];
            reach.high[axis] = high > reach.high[axis] ? (int)high : reach.high[axis];
        }
    }

    // The part of the interior where the body's tests of its indices are known, if they are all through
    // `points`.
    void has_core(const Box &points, bool is_certain = true)
    {
        step.grid.core = is_certain && !points.is_empty() ? points.on_three_axes() : acc2cuda_box{};
    }

    // The description is right only if this holds.
    void assumes(bool condition) { is_usable = is_usable && condition; }

    // How the step is launched by itself.
    template <class... P>
    void alone(void (*launcher)(acc2cuda_region *, P...), typename detail::Given<P>::type... arguments)
    {
        call.plain_function = (const void *)launcher;
        call.launch_plain = detail::launch_plain<P...>;
        if constexpr (detail::Packed<P...>::BYTES <= sizeof call.plain)
            detail::Packed<P...>::pack(call.plain, arguments...);
        else
            is_usable = false;
    }

    void costs(int operations, int exchanges, int loads) { work = {operations, exchanges, loads}; }

    // Returns whether the runtime has taken the step, to be part of a pass of this kernel.
    template <class S, class... P>
    bool hold(void (*kernel)(acc2cuda_pass, P...), typename detail::Parameter<P>::Value... arguments)
    {
        static_assert(S::DEPTH <= ACC2CUDA_STENCIL_DEPTH, "the runtime has room for the steps");
        if constexpr (detail::Packed<P...>::BYTES <= sizeof call.fused)
            detail::Packed<P...>::pack(call.fused, arguments...);
        else
            is_usable = false;
        acc2cuda_fused fused = {(const void *)kernel,
                                S::RANK,
                                S::DEPTH,
                                S::WARPS,
                                {1, S::TILE_Y, S::TILE_X},
                                {S::HALO_Z, S::HALO_Y, S::HALO_X},
                                S::SHARED_BYTES,
                                work,
                                IS_EMULATED,
                                detail::Packed<P...>::agree,
                                detail::launch_fused<S, P...>,
                                !detail::IS_FLOATING<T>};
        return is_usable && (detail::is_usable(arguments) && ...) &&
               acc2cuda_hold_step(region, &step, &fused, &call);
    }

    // Before a launch: leaves out the copy back that came before it, by giving the two pointers that lead to
    // the source and the target each other's array.
    template <class Source, class Target>
    void alternate(Source &source, Target &target)
    {
        if (is_usable && acc2cuda_before_step(region, &step, &state)) {
            size_t distance = (size_t)step.target - (size_t)step.source;
            source = (Source)((size_t)source + distance);
            target = (Target)((size_t)target - distance);
        }
    }

    // After that launch: watches for the next copy back.
    void launched() { acc2cuda_after_step(region, state); }

  private:
#ifdef ACC2CUDA_EMULATE
    static constexpr int IS_EMULATED = 1;
#else
    static constexpr int IS_EMULATED = 0;
#endif
    acc2cuda_region *region;
    bool is_usable;
    acc2cuda_step step;
    acc2cuda_step_call call;
    acc2cuda_costs work = {};
    void *state = nullptr;

    template <class... Strides>
    bool has_strides(Strides... strides) const
    {
        const long values[] = {(long)strides..., 0, 0};
        return values[0] == step.grid.plane && values[1] == step.grid.pitch;
    }
};

template <class T, class... Strides>
inline Step<T> step(acc2cuda_region *region, const Box &interior, T *target, Strides... strides)
{
    return Step<T>(region, interior, target, strides...);
}

} // namespace acc2cuda::stencil

#endif
