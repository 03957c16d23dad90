/* The loops and directives of a kernel that covers the grid. */
#include "testsuite/generator/chains/chain.h"

#include <string.h>

enum { UNLIMITED = -100 };

const char *construct(const char *name, const char *clauses)
{
    return string_format("#pragma acc %s%s%s%s\n", name, clauses, chance(30) ? " default(present)" : "",
                         grid.is_queued ? " async(1)" : "");
}

static const char *less(const char *size, int cells)
{
    return plus((Value){.text = size, .type = &int_type}, -cells).text;
}

/* The sum of the first indices and the colour. */
static const char *parity(const Sweep *sweep, int axes)
{
    const char *sum = sweep->colour;
    for (int axis = 0; axis < axes; axis++)
        sum = string_format("%s + %s", grid.index[axis], sum);
    return string_format(chance(50) ? "((%s) & 1)" : "(%s) %% 2", sum);
}

static const char *by_cases(Sweep *sweep, const char *work)
{
    const char *rim = PART(rim_work(sweep)), *test = "";
    for (int axis = 0; axis < grid.rank; axis++) {
        const char *index = grid.index[axis];
        int beyond = sweep->beyond[axis] > 0 ? sweep->beyond[axis] : 0;
        test = string_format("%s%s%s < %d || %s >= %s", test, axis ? " || " : "", index, sweep->before[axis],
                             index, less(grid.size[axis], beyond));
    }
    if (!sweep->colour && chance(30))
        return joined(braced(string_format("if (%s)", test), joined(rim, "continue;\n")), work);
    return *rim ? joined(braced(string_format("if (%s)", test), rim), braced("else", work))
                : braced(string_format("if (!(%s))", test), work);
}

static int any_rim(void)
{
    return rarely(3) ? between(3, 7) : weighted(12, 3, 1);
}

/* From the cells that the subscripts rule out to those that the loops leave out. */
static void settle_bounds(Sweep *sweep)
{
    for (int axis = 0; axis < grid.rank; axis++) {
        if (sweep->rim != RIM_BY_BOUNDS) {
            sweep->before[axis] = sweep->beyond[axis] = 0;
            continue;
        }
        /* One more cell is a staggered grid's; the rest are padding. */
        sweep->beyond[axis] = sweep->beyond[axis] < -1 ? -1 : sweep->beyond[axis];
        sweep->before[axis] += any_rim();
        sweep->beyond[axis] += any_rim();
    }
}

static const char *directive(const Sweep *sweep, int depth, int collapsed)
{
    const char *clauses = collapsed > 1 ? string_format(" collapse(%d)", collapsed) : "";
    if (sweep->total)
        clauses =
            string_format("%s reduction(%s:%s)", clauses, sweep->finds_most ? "max" : "+", sweep->total);
    if (sweep->is_ordered || sweep->is_unmarked) {
        if (depth)
            return "";
        /* A serial construct would make the total firstprivate. */
        return grid.is_queued
                   ? construct("serial", sweep->total ? string_format(" copy(%s)", sweep->total) : "")
                   : construct("kernels", "");
    }
    if (grid.uses_kernels)
        clauses = joined(" independent", clauses);
    return depth ? string_format("#pragma acc loop%s\n", clauses)
                 : construct(grid.uses_kernels ? "kernels loop" : "parallel loop", clauses);
}

static const char *header(const Sweep *sweep, int axis, bool has_stride)
{
    const char *type = grid.index_type->name, *index = grid.index[axis];
    const char *end = less(grid.size[axis], sweep->beyond[axis]);
    int first = sweep->before[axis];
    if (has_stride)
        return string_format("for (%s %s = %d + %s; %s < %s; %s += 2)", type, index, first,
                             parity(sweep, axis), index, end, index);
    if (grid.index_type->is_signed && rarely(5))
        return string_format("for (%s %s = %s - 1; %s >= %d; %s--)", type, index, end, index, first, index);
    return string_format(rarely(15) ? "for (%s %s = %d; %s <= %s - 1; %s++)"
                                    : "for (%s %s = %d; %s < %s; %s++)",
                         type, index, first, index, end, index);
}

static const char *nest(const Sweep *sweep, const char *work, bool has_stride)
{
    bool is_collapsed = !has_stride && !sweep->is_ordered && chance(60);
    bool is_transposed = !has_stride && rarely(5);
    for (int depth = grid.rank - 1; depth >= 0; depth--) {
        int axis = is_transposed ? grid.rank - 1 - depth : depth;
        work = headed(header(sweep, axis, has_stride && depth == grid.rank - 1), work);
        if (depth == 0 || !is_collapsed)
            work = joined(directive(sweep, depth, is_collapsed ? grid.rank : 1), work);
    }
    return work;
}

static const char *flat_loop(const Sweep *sweep, const char *work)
{
    const Array plain = {0};
    const char *type = grid.index_type->name, *first = "0";
    const char *end = string_format("%s * %s", grid.size[0], cell_step(&plain, 0));
    for (int axis = grid.rank - 1; axis >= 0; axis--) {
        const char *step = cell_step(&plain, axis);
        if (!sweep->is_linear)
            work = string_format("%s %s = c%s%s;\n%s", type, grid.index[axis],
                                 axis + 1 < grid.rank ? string_format(" / (%s)", step) : "",
                                 axis ? joined(" % ", grid.size[axis]) : "", work);
        if (sweep->before[axis])
            first = string_format("%s + %d * %s", first, sweep->before[axis], step);
        if (sweep->beyond[axis])
            end = string_format("%s - %d * %s", end, sweep->beyond[axis], step);
    }
    return joined(directive(sweep, 0, 1),
                  headed(string_format("for (%s c = %s; c < %s; c++)", type, first, end), work));
}

static bool all_are_flat(Arrays arrays)
{
    list_each (array, arrays)
        if (array->spelling != SPELLING_FLAT || array->extra[0] || array->extra[1] || array->extra[2])
            return false;
    return true;
}

static void choose_form(Sweep *sweep)
{
    bool has_neighbours = sweep->sources.count || sweep->colour;
    sweep->rim = !has_neighbours                  ? RIM_BY_BOUNDS
                 : rarely(grid.rank > 1 ? 20 : 4) ? (Rim)choose(RIM_CLAMPED + 1)
                                                  : grid.usual_rim;
    sweep->is_ordered = sweep->targets.count && !sweep->is_called && rarely(2);
    /* Across the seam, a neighbour may have the same colour. */
    if (sweep->colour && sweep->rim > RIM_BY_CASES)
        sweep->rim = RIM_BY_BOUNDS;
    sweep->is_flat = grid.rank > 1 && !sweep->colour && (has_neighbours ? rarely(8) : chance(40));
    sweep->is_linear = sweep->is_flat && sweep->rim == RIM_BY_BOUNDS && all_are_flat(sweep->targets) &&
                       all_are_flat(sweep->sources) && all_are_flat(sweep->own);
    if (sweep->is_flat && !sweep->is_linear && sweep->rim == RIM_BY_BOUNDS)
        sweep->rim = RIM_BY_CASES;
    sweep->is_unmarked |= grid.uses_kernels && chance(40);
    bool is_shifted = sweep->rim == RIM_BY_BOUNDS && !sweep->is_linear && rarely(15);
    for (int axis = 0; axis < grid.rank; axis++) {
        sweep->beyond[axis] = UNLIMITED;
        sweep->shift[axis] = is_shifted ? number_of(0, 1, -1, 2) : 0;
    }
}

const char *in_function(const char *kernel, int mark)
{
    /* The types of its arrays may need a size that it does not. */
    for (int axis = 0; axis < grid.rank; axis++)
        if (!mentions(kernel, grid.size[axis]))
            kernel = string_format("(void)%s;\n%s", grid.size[axis], kernel);
    return outlined(kernel, mark, NULL);
}

const char *any_sweep(Sweep *sweep)
{
    int mark = declaration_count();
    choose_form(sweep);
    const char *work = cell_work(sweep);
    if (sweep->rim == RIM_BY_CASES)
        work = by_cases(sweep, work);
    bool has_stride = sweep->colour && chance(50);
    if (sweep->colour && !has_stride)
        work = braced(string_format("if (%s == 0)", parity(sweep, grid.rank)), work);
    settle_bounds(sweep);
    work = sweep->is_flat ? flat_loop(sweep, work) : nest(sweep, work, has_stride);
    return sweep->is_called || grid.uses_functions ? in_function(work, mark) : work;
}

const char *with_array(const char *call, const Array *old, const Array *replacement)
{
    Text text = {0};
    while (*call) {
        size_t length = strcspn(call, "(, )");
        const char *word = string_copy(call, length ? length : 1);
        text_append(&text, string_equal(word, old->name) ? replacement->name : word);
        call += strlen(word);
    }
    return text_string(&text);
}
