/* Chooses the deepest pass whose windows fit in registers, and whose arithmetic still hides behind its memory
 * traffic. The limits come from timing some hundred tilings of a dozen stencils on an H100. */
#include "transforms/schedules/stencil/tiling.h"

#include "ast/build.h"

enum { Z, Y, X };
enum { XY = 1, XZ = 2, YZ = 4, XYZ = 8 };
enum {
    LARGEST_RADIUS = 4,
    /* A pass gains nothing from steps beyond this much arithmetic for each grid that it moves. */
    OPERATIONS_PER_GRID = 56,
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

static void measure(const Step *step, Tiling *tiling)
{
    static const unsigned diagonal_of_axes[] = {[(1 << Z) | (1 << Y)] = YZ,
                                                [(1 << Z) | (1 << X)] = XZ,
                                                [(1 << Y) | (1 << X)] = XY,
                                                [(1 << Z) | (1 << Y) | (1 << X)] = XY | XZ | YZ | XYZ};
    int rank = step->pattern->rank;
    for (int axis = 0; axis < rank; axis++)
        tiling->radius[axis_among_three(rank, axis)] = grid_radius(step->source, axis);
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

static int coefficient_loads(const Step *step)
{
    int loads = 0;
    list_each (grid, step->pattern->grids)
        if (grid != step->target && grid != step->source && grid != step->previous)
            loads += grid_points(grid);
    return loads;
}

/* A warp to a strip. Its halo grows with the depth, and must leave most of the strip to store. */
static void tile_strip(const Step *step, int size, int deepest, Tiling *tiling)
{
    enum { DEEPEST = 8, REGISTERS = 255, REGISTER_FILE = 2048 };
    tiling->rows = tiling->warps = 1;
    tiling->width = tiling->radius[X] > 2 ? 4 : 16 / size;
    int plane = tiling->width * size / 4;
    int per_step = plane * (2 * tiling->radius[Z] + (coefficient_loads(step) > 0 ? tiling->radius[Z] : 0));
    int fixed = WORKING_REGISTERS + plane * (step->previous ? 5 : 4);
    int by_halo = tiling->radius[X] > 0 ? 4 * tiling->width / tiling->radius[X] : DEEPEST;
    /* Each step reads the coefficients again, and the rows that it takes must stay in the first-level cache.
     */
    int by_cache = step_coefficients(step).count > 2 ? DEEPEST / 2 : DEEPEST;
    tiling->depth =
        smaller(smaller(deepest, by_cache), smaller(by_halo, (REGISTERS - fixed - 16) / per_step));
    /* Warps come in fours, one for each scheduler. */
    tiling->blocks = smaller(16, REGISTER_FILE / (fixed + tiling->depth * per_step) / 4 * 4);
}

static void tile_line(int size, int deepest, Tiling *tiling)
{
    *tiling = (Tiling){.radius[X] = tiling->radius[X], .width = 8, .rows = 1, .warps = 4, .blocks = 4};
    tiling->depth = smaller(smaller(deepest, 16), (size == 4 ? 32 : 24) / tiling->radius[X]);
}

/* One block takes all the registers of a multiprocessor. A box needs many for the cells around a thread's
 * own, so it gets fewer threads with more rows each. */
static void tile_volume(const Step *step, int size, int deepest, Tiling *tiling)
{
    int radius = grid_largest_radius(step->source);
    int loads = coefficient_loads(step);
    bool is_plain = !step->previous && loads == 0;
    bool is_box = (tiling->diagonals & YZ) != 0;
    tiling->width = 2;
    tiling->rows = (size == 4 ? 3 : 2) * (is_box ? 2 : 1);
    tiling->warps = is_box ? 8 : loads > 2 ? 12 : 16;
    tiling->blocks = 1;
    if (radius == 1 && loads <= 2)
        tiling->depth = is_plain && !is_box ? 4 : 3;
    else if (radius == 1 || (radius == 2 && is_plain && !is_box))
        tiling->depth = 2;
    tiling->depth = smaller(tiling->depth, deepest);
}

const char *tiling_choose(const Step *step, int operations, Tiling *tiling)
{
    *tiling = (Tiling){0};
    int radius = grid_largest_radius(step->source);
    if (radius > LARGEST_RADIUS)
        return string_format("its radius of %d is over %d", radius, LARGEST_RADIUS);
    measure(step, tiling);
    int grids = (step->previous ? 4 : 2) + step_coefficients(step).count;
    int deepest = grids * OPERATIONS_PER_GRID / (operations > 0 ? operations : 1);
    if (deepest < 2)
        return "its arithmetic takes as long as its memory traffic";
    int size = (int)type_size(step->target->type);
    if (step->pattern->rank == 1)
        tile_line(size, deepest, tiling);
    else if (step->pattern->rank == 2)
        tile_strip(step, size, deepest, tiling);
    else
        tile_volume(step, size, deepest, tiling);
    return tiling->depth < 2 ? "too few of its steps fit in registers to beat single sweeps" : NULL;
}

static Expr *diagonals_name(unsigned diagonals)
{
    static const char *const names[] = {"XY", "XZ", "YZ", "XYZ"};
    Expr *all = NULL;
    for (unsigned bit = 0; bit < COUNT_OF(names); bit++) {
        Expr *name = expr_foreign(string_format("acc2cuda::stencil::%s", names[bit]), type_basic(TYPE_INT));
        if (diagonals & 1U << bit)
            all = all ? expr_binary(OP_BIT_OR, all, name) : name;
    }
    return all ? all : expr_foreign("acc2cuda::stencil::STAR", type_basic(TYPE_INT));
}

Type *tiling_type(const Step *step, const Tiling *tiling)
{
    Type *shape =
        type_foreign("acc2cuda::stencil::Shape",
                     EXPRS(expr_type(type_basic(step->target->type->kind)), expr_int(step->pattern->rank),
                           expr_int(tiling->radius[Z]), expr_int(tiling->radius[Y]),
                           expr_int(tiling->radius[X]), diagonals_name(tiling->diagonals),
                           expr_int(step->previous ? 2 : 1), expr_int(step_coefficients(step).count)));
    return type_foreign("acc2cuda::stencil::Tiling",
                        EXPRS(expr_type(shape), expr_int(tiling->depth), expr_int(tiling->width),
                              expr_int(tiling->rows), expr_int(tiling->warps), expr_int(tiling->blocks)));
}
