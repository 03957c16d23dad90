/* Chooses the deepest pass whose windows fit in registers, and whose arithmetic still hides behind its memory
 * traffic. The limits come from timing some hundred tilings of a dozen stencils on an H100 and an H200. */
#include "transforms/schedules/stencil/tiling.h"

#include "runtime/include/acc2cuda/constants.h"

enum { Z = ACC2CUDA_Z, Y = ACC2CUDA_Y, X = ACC2CUDA_X };
enum { XY = ACC2CUDA_XY, XZ = ACC2CUDA_XZ, YZ = ACC2CUDA_YZ, XYZ = ACC2CUDA_XYZ };
enum {
    LARGEST_RADIUS = 4,
    /* A pass gains nothing from steps beyond this much arithmetic for each field that it moves. */
    OPERATIONS_PER_GRID = 48,
    /* The registers of a thread that do not hold planes. */
    WORKING_REGISTERS = 48,
};

static int smaller(int a, int b)
{
    return a < b ? a : b;
}

static int axis_among_three(int rank, int axis)
{
    return axis == rank - 1 ? X : axis;
}

static void measure(const TimeStep *step, Tiling *tiling)
{
    static const unsigned diagonal_of_axes[] = {[(1 << Z) | (1 << Y)] = YZ,
                                                [(1 << Z) | (1 << X)] = XZ,
                                                [(1 << Y) | (1 << X)] = XY,
                                                [(1 << Z) | (1 << Y) | (1 << X)] = XY | XZ | YZ | XYZ};
    int rank = step->pattern->rank;
    for (int axis = 0; axis < rank; axis++)
        tiling->radius[axis_among_three(rank, axis)] = field_radius(step->source, axis);
    /* Planes are streamed even when the stencil does not reach across them. */
    if (rank > 1 && tiling->radius[Z] == 0)
        tiling->radius[Z] = 1;
    list_each (tap, step->source->taps) {
        unsigned axes = 0;
        for (int axis = 0; axis < rank; axis++)
            if (tap->low[axis] != 0 || tap->high[axis] != 0)
                axes |= 1U << (unsigned)axis_among_three(rank, axis);
        tiling->diagonals |= diagonal_of_axes[axes];
    }
}

static int coefficient_loads(const TimeStep *step)
{
    int loads = 0;
    list_each (field, step->pattern->fields)
        if (field != step->target && field != step->source && field != step->previous)
            loads += field_points(field);
    return loads;
}

static bool keeps_sides(const TimeStep *step, const Tiling *tiling)
{
    return ACC2CUDA_KEEPS_SIDES(step->pattern->rank, tiling->diagonals, tiling->radius[Z]);
}

/* A warp to a strip. Its halo grows with the depth, and must leave most of the strip to store. */
static void tile_strip(const TimeStep *step, int size, int deepest, Tiling *tiling)
{
    enum { REGISTERS = 240, REGISTER_FILE = 2048 };
    const int *radius = tiling->radius;
    tiling->rows = tiling->warps = 1;
    tiling->width = radius[X] > 2 || (tiling->diagonals && !keeps_sides(step, tiling)) ? 4 : 16 / size;
    int plane = tiling->width * size / 4;
    int sides = keeps_sides(step, tiling) ? 2 * radius[X] * size / 4 : 0;
    /* The compiler keeps a coefficient from one step for the next. */
    int per_step = radius[Z] * (2 * (plane + sides) + plane * step_coefficients(step).count);
    int fixed = WORKING_REGISTERS + plane * (step->previous ? 5 : 4) + 6 * sides;
    static const int by_radius[LARGEST_RADIUS + 1] = {8, 8, 4, 3, 3};
    tiling->depth = smaller(smaller(deepest, by_radius[field_largest_radius(step->source)]),
                            (REGISTERS - fixed) / per_step);
    /* Warps come in fours, one for each scheduler. */
    tiling->blocks = smaller(16, REGISTER_FILE / (fixed + tiling->depth * per_step) / 4 * 4);
}

static void tile_line(int size, int deepest, Tiling *tiling)
{
    *tiling = (Tiling){.radius[X] = tiling->radius[X], .width = 8, .rows = 1, .warps = 4, .blocks = 4};
    tiling->depth =
        smaller(smaller(deepest, ACC2CUDA_STENCIL_DEPTH), (size == 4 ? 32 : 24) / tiling->radius[X]);
}

/* One block takes all the registers of a multiprocessor. A box needs many for the cells around a thread's
 * own, so it gets fewer threads with more rows each. */
static void tile_volume(const TimeStep *step, int size, int deepest, Tiling *tiling)
{
    int radius = field_largest_radius(step->source);
    bool is_plain = !step->previous && coefficient_loads(step) == 0;
    bool is_box = (tiling->diagonals & YZ) != 0;
    tiling->width = 2;
    tiling->rows = is_box ? 4 : size == 4 ? 3 : 2;
    tiling->warps = !is_box ? 16 : size == 4 ? 12 : 8;
    tiling->blocks = 1;
    if (radius == 1)
        tiling->depth = is_plain && !is_box ? 4 : 3;
    else if (radius == 2 && is_plain && !is_box)
        tiling->depth = 2;
    tiling->depth = smaller(tiling->depth, deepest);
}

static int shared_bytes_of(const TimeStep *step, const Tiling *tiling)
{
    int lines = tiling->depth * ACC2CUDA_EDGE_SLOTS(tiling->diagonals, tiling->radius[Z], tiling->depth) *
                ACC2CUDA_EDGE_ROWS(tiling->rows, tiling->radius[Y]);
    return (int)type_size(step->target->type) * 32 * tiling->width * tiling->warps * lines;
}

/* A word through a shuffle or shared memory takes the time of four multiply-adds in float, or two in double.
 */
static int exchanges_of(const TimeStep *step, int size, const Tiling *tiling)
{
    const int *radius = tiling->radius;
    int planes = 2 * radius[Z] + 1;
    int rows = tiling->rows + (tiling->diagonals & XY ? 2 * radius[Y] : 0);
    int shuffled = 2 * radius[X] * rows * (tiling->diagonals & XZ && !keeps_sides(step, tiling) ? planes : 1);
    int shared = tiling->width * (smaller(tiling->rows, 2 * radius[Y]) +
                                  2 * radius[Y] * (tiling->diagonals & YZ ? planes : 1));
    /* Wide windows are moved along, not renamed. */
    int moves = radius[Z] > 2 ? 2 * radius[Z] * size / 4 : 0;
    return 4 * (shuffled + shared) / (tiling->rows * tiling->width) + 3 * coefficient_loads(step) + moves;
}

/* The planes of a thread's column share some. */
static int loads_of(const TimeStep *step, const Tiling *tiling)
{
    int points = field_points(step->source);
    int own = tiling->diagonals & (XZ | YZ) ? points / 2 : points - 3 * tiling->radius[Z] / 2;
    return own + coefficient_loads(step) + (step->previous != NULL);
}

const char *tiling_choose(const TimeStep *step, int operations, Tiling *tiling)
{
    *tiling = (Tiling){0};
    int radius = field_largest_radius(step->source);
    if (radius > LARGEST_RADIUS)
        return string_format("its radius of %d is over %d", radius, LARGEST_RADIUS);
    measure(step, tiling);
    int fields = (step->previous ? 4 : 2) + step_coefficients(step).count;
    int deepest = fields * OPERATIONS_PER_GRID / (operations > 0 ? operations : 1);
    if (deepest < 2)
        return "its arithmetic takes as long as its memory traffic";
    if (step->pattern->rank == 3 && coefficient_loads(step) > 2)
        return "in 3D, reading so many coefficients at every step takes as long as single sweeps";
    int size = ACC2CUDA_REGISTER_BYTES((int)type_size(step->target->type));
    if (step->pattern->rank == 1)
        tile_line(size, deepest, tiling);
    else if (step->pattern->rank == 2)
        tile_strip(step, size, deepest, tiling);
    else
        tile_volume(step, size, deepest, tiling);
    if (tiling->depth < 2)
        return "too few of its steps fit in registers to beat single sweeps";
    while (shared_bytes_of(step, tiling) > step->pattern->kernel->unit->options.shared_bytes_per_block)
        if (--tiling->depth < 2)
            return "too few of its steps fit in the target's shared memory to beat single sweeps";
    tiling->operations = operations;
    tiling->exchanges = exchanges_of(step, size, tiling);
    tiling->loads = loads_of(step, tiling);
    return NULL;
}
