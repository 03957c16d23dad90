/* Kernels that touch a face of the grid, or a few points. */
#include "testsuite/generator/chains/chain.h"

static Value time_value(void)
{
    return (Value){grid.time, &int_type, 0, MOST_STEPS, false};
}

static const char *from_end(int axis, bool is_high, int depth)
{
    return is_high ? string_format("%s - %d", grid.size[axis], depth + 1) : literal(depth).text;
}

/* A wall, a mirror or a period. It stays on the iteration's own line through the grid. */
static const char *ghost_cell(int axis, bool is_high)
{
    const char *to[MOST_RANK] = {grid.index[0], grid.index[1], grid.index[2]};
    const char *from[MOST_RANK] = {grid.index[0], grid.index[1], grid.index[2]};
    Field target = any_field(grid.arrays), source = rarely(20) ? any_field(grid.arrays) : target;
    int depth = rarely(15) ? number_of(1, 2, 15, 17) : 0;
    to[axis] = from_end(axis, is_high, depth);
    from[axis] = from_end(axis, is_high != chance(50), depth + 1);
    Value value = number_in(source.array, cell_at(source, from));
    value = one_of(Value, value, value, plus(value, 7), time_value());
    return assignment(target.array, cell_at(target, to), value);
}

const char *ghost_kernel(void)
{
    int axis = choose(grid.rank), mark = declaration_count();
    const char *work = PART(ghost_cell(axis, false));
    for (int i = choose(4); i > 0; i--)
        work = joined(work, PART(ghost_cell(axis, i % 2)));
    for (int along = grid.rank - 1; along >= 0; along--) {
        const char *index = grid.index[along];
        int rim = choose(2);
        if (along != axis)
            work = headed(string_format("for (%s %s = %d; %s < %s - %d; %s++)", grid.index_type->name, index,
                                        rim, index, grid.size[along], rim, index),
                          work);
    }
    work = grid.rank == 1 ? joined(construct("serial", ""), braced("", work))
                          : joined(construct("parallel loop", grid.rank == 3 ? " collapse(2)" : ""), work);
    return grid.uses_functions ? in_function(work, mark) : work;
}

/* With room for `k`, which is below 4, on the axis that is `spread`. A probe may write any line, so it reads
 * none. */
static const char *any_point(Field field, int spread, bool is_probe)
{
    const char *at[MOST_RANK] = {0};
    for (int axis = 0; axis < grid.rank; axis++) {
        const char *size = grid.size[axis];
        int place = choose(grid.extent[axis]);
        at[axis] = chance(50) ? string_format("%d %% (%s - 3)", place, size) : string_format("%s / 2", size);
        if (rarely(2))
            at[axis] = string_format("(%d + %s) %% (%s - 3)", place, grid.time, size);
        if (rarely(2) && !is_probe) {
            const Array *line = any_line();
            at[axis] = string_format("(int)%s[0] %% (%s - 3)", line->name, size);
        }
        at[axis] = axis == spread ? joined(at[axis], " + k") : at[axis];
    }
    return cell_at(field, at);
}

static const char *on_points(bool has_several, const char *statement)
{
    return has_several
               ? joined(construct("parallel loop", ""), headed("for (int k = 0; k < 4; k++)", statement))
               : joined(construct(text_of("serial", "parallel num_gangs(1)"), ""), statement);
}

const char *source_kernel(void)
{
    bool has_several = chance(30);
    Field field = any_field(grid.arrays);
    const char *cell = any_point(field, has_several ? choose(grid.rank) : -1, false);
    Value value = chance(70) ? combined(number_in(field.array, cell), '+', time_value()) : time_value();
    return on_points(has_several, assignment(field.array, cell, value));
}

const char *probe_kernel(void)
{
    bool has_several = chance(30);
    Field field = any_field(grid.arrays);
    Value value = number_in(field.array, any_point(field, has_several ? choose(grid.rank) : -1, true));
    const Array *trace = any_line();
    const char *when = chance(20) ? "0" : grid.time;
    const char *slot = string_format(has_several ? "%s[4 * %s + k]" : "%s[%s]", trace->name, when);
    return on_points(has_several, assignment(trace, slot, value));
}
