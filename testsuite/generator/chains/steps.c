/* A grid, its time loop, and the first values and digests of all its arrays. */
#include "testsuite/generator/chains/chain.h"

Grid grid;

/* Most are large enough for a tile and its halos, and no larger, since the emulator is slow. */
static int any_size(int axis)
{
    static const int least[][MOST_RANK] = {{300}, {44, 140}, {24, 40, 70}},
                     most[][MOST_RANK] = {{1500}, {80, 200}, {30, 46, 76}}, growth[] = {100, 4, 2};
    int size = between(least[grid.rank - 1][axis], most[grid.rank - 1][axis]);
    if (rarely(3))
        size = between(28, 70);
    size *= program.is_large && chance(60) ? growth[grid.rank - 1] : 1;
    int power = 32;
    while (3 * power < 2 * size || (axis == grid.rank - 1 && power < size))
        power *= 2;
    return grid.usual_rim == RIM_MASK ? power : size;
}

static void choose_grid(void)
{
    static const char *const indices[] = {"z", "y", "x", "", ""};
    grid = (Grid){.rank = 1 + weighted(7, 11, 2), .pool_end = "", .sections = "", .results = ""};
    grid.usual_type = chance(30) ? any_type() : one_of(const Type *, &double_type, &double_type, &float_type);
    grid.index_type = chance(25) ? one_of(const Type *, &long_type, &unsigned_type, &size_type) : &int_type;
    grid.usual_rim = weighted(grid.rank > 1 ? 10 : 50, 3, 2, 2, 1, 2);
    grid.usual_spelling = weighted(10, 4, 2, 1);
    grid.has_constant_sizes = grid.usual_spelling == SPELLING_STATIC || chance(25);
    grid.may_shrink = !grid.has_constant_sizes && chance(20);
    grid.enters_data = chance(30);
    grid.uses_functions = chance(30);
    grid.is_queued = !program.is_queued && chance(8);
    grid.copies_in_each_step = !grid.enters_data && !grid.is_queued && chance(20);
    grid.uses_kernels = !grid.is_queued && chance(25);
    for (int axis = 0; axis < MOST_RANK; axis++)
        grid.index[axis] = indices[MOST_RANK - grid.rank + axis];
    for (int axis = 0; axis < grid.rank; axis++) {
        grid.extent[axis] = any_size(axis);
        grid.size[axis] = grid.has_constant_sizes
                              ? literal(grid.extent[axis]).text
                              : new_variable("n", grid.index_type->name, hidden_number(grid.extent[axis]));
    }
    grid.time = new_variable("t", "int", NULL);
    grid.gain = new_variable("gain", "int", "3");
    if (chance(20))
        grid.pool = declare((Declaration){.name = new_name("pool", false)});
}

static const char *small_kernel(void)
{
    static const char *(*const makers[])(void) = {ghost_kernel, source_kernel, probe_kernel};
    return makers[weighted(3, 2, 2)]();
}

static const char *interruption(void)
{
    const char *work = any_interruption();
    return rarely(10) ? work : braced(in_some_steps(), work);
}

static const char *in_data_construct(const char *statements)
{
    return string_format("#pragma acc data copy(%s)\n%s", grid.sections + 2, braced("", statements));
}

static const char *any_time_step(void)
{
    StringList step = PART(any_scheme());
    for (int i = weighted(5, 3, 2, 1); i > 0; i--)
        list_insert(&step, choose(step.count + 1), PART(small_kernel()));
    for (int i = weighted(3, 4, 2, 1); i > 0; i--)
        list_insert(&step, choose(step.count + 1), PART(interruption()));
    close_pool();
    const char *text = "";
    list_each (statements, step)
        text = joined(text, grid.copies_in_each_step ? in_data_construct(statements) : statements);
    return text;
}

static const char *on_device(const char *loop)
{
    const char *sections = grid.sections + 2;
    loop = joined(loop, grid_wait());
    if (grid.copies_in_each_step)
        return loop;
    if (grid.enters_data)
        return string_format("#pragma acc enter data copyin(%s)\n%s#pragma acc exit data copyout(%s)\n",
                             sections, loop, sections);
    return in_data_construct(loop);
}

static const char *with_values(Arrays arrays, const char *statements)
{
    list_each (array, arrays) {
        const char *each = string_format("for (int k = 0; k < %d; k++)", array->count);
        const char *cell = string_format("%s[k]", array->first);
        Value noise = {string_format("(k + %du) * 2654435761u >> 20", 977 * array_index), &unsigned_type, 0,
                       4095, true};
        statements =
            string_format("%s %s%s%s mix(%s);\nshow(\"%s\");\n", each, assignment(array, cell, noise),
                          statements, each, number_in(array, cell).text, array->name);
    }
    return statements;
}

const char *chain_steps(void)
{
    choose_grid();
    int steps = between(3, grid.rank == 3 ? 9 : MOST_STEPS), runs = rarely(10) ? 2 : 1;
    const char *time = grid.time, *end = chance(60) ? hidden_number(steps) : literal(steps).text;
    program.runs = steps * runs;
    const char *loop =
        braced(string_format("for (int %s = 0; %s < %s; %s++)", time, time, end, time), any_time_step());
    program.runs = 1;
    const char *again = "for (int again = 0; again < 2; again++)";
    if (runs == 1)
        loop = on_device(loop);
    else
        loop = chance(50) ? on_device(braced(again, loop)) : braced(again, on_device(loop));
    return joined(with_values(grid.lines, with_values(grid.arrays, loop)), grid.results);
}
