/* Work that needs the kernels before it to have run, or that changes what those after it do. */
#include "testsuite/generator/chains/chain.h"

const char *grid_wait(void)
{
    return grid.is_queued ? "#pragma acc wait(1)\n" : "";
}

const char *in_some_steps(void)
{
    /* The compiler plans by the first steps, so only the runtime meets what happens in a later one. */
    if (chance(grid.may_shrink ? 80 : 15))
        return string_format("if (%s == %d)", grid.time, between(7, 12));
    int step = choose(12);
    const char *when = rarely(10) ? literal(step).text : hidden_number(step);
    if (chance(40))
        return string_format("if (%s %% %d == %s %% 4)", grid.time, between(4, 11), when);
    return string_format("if (%s == %s)", grid.time, when);
}

const char *reducing_sweep(Sweep *sweep)
{
    const char *total = sweep->total = new_name("total", false);
    declare((Declaration){.name = total,
                          .text = string_format("%s %s = 0;\n", text_of("long", "double"), total)});
    sweep->finds_most = chance(30);
    const char *before = chance(70) ? string_format("%s = 0;\n", total) : "", *kernel = any_sweep(sweep);
    const char *use = text_of(
        string_format("mix(%s);\n", total),
        string_format("%s = (long)%s %% 61;\nmix(%s);\n", grid.gain, total, total),
        grid.copies_in_each_step ? ""
                                 : string_format("if ((long)%s %% 13 == 0) break;\nmix(%s);\n", total, total),
        "");
    grid.results = string_format("mix(%s), show(\"%s\");\n%s", total, total, grid.results);
    return string_format("%s%s%s%s", before, kernel, grid_wait(), use);
}

/* The host reads or writes all of an array, or one number. */
static const char *host_work(void)
{
    const Array *array = any_field(chance(15) && grid.lines.count ? grid.lines : grid.arrays).array;
    bool is_whole = chance(50), writes = chance(40);
    const char *section = is_whole ? array->section : "p[0:1]";
    const char *work =
        string_format("%s *p = %s + %d;\n%s#pragma acc update self(%s)\nmix(%s);\n", array->type->name,
                      array->first, choose(array->count), grid_wait(), section, number_in(array, "*p").text);
    if (writes)
        work = string_format("%s%s#pragma acc update device(%s)\n", work, assignment(array, "*p", literal(1)),
                             section);
    return braced("", work);
}

static const char *other_sweep(void)
{
    Sweep sweep = {0};
    Array *array = grid.arrays.items[choose(grid.arrays.count)];
    list_add(&sweep.own, array);
    if (chance(50))
        return reducing_sweep(&sweep);
    sweep.targets = sweep.own;
    Array *source = grid.arrays.items[choose(grid.arrays.count)];
    if (source != array)
        list_add(&sweep.sources, source);
    return any_sweep(&sweep);
}

static const char *other_array(void)
{
    const Array *array = any_field(grid.arrays).array;
    if (array->spelling == SPELLING_STATIC)
        return "";
    list_each (twin, grid.arrays)
        if (twin != array && twin->family == array->family && chance(50))
            return exchange(array, twin);
    return exchange(array, twin_of(array));
}

/* It may come back to another place. */
static const char *round_trip(void)
{
    const Array *array = any_field(grid.arrays).array;
    if (array->is_pooled)
        return "";
    return string_format("%s#pragma acc exit data copyout(%s)\n#pragma acc enter data copyin(%s)\n",
                         grid_wait(), array->section, array->section);
}

static const char *smaller_grid(void)
{
    int axis = choose(grid.rank);
    const char *size = grid.size[axis];
    return string_format("%s = %s == %d ? %d : %d;\n", size, size, grid.extent[axis],
                         grid.extent[axis] - between(1, 5), grid.extent[axis]);
}

static const char *other_gain(void)
{
    return string_format("%s = (%s + 7) %% 61;\n", grid.gain, grid.gain);
}

static const char *jump(void)
{
    return text_of("break;\n", "continue;\n");
}

const char *any_interruption(void)
{
    static const char *(*const makers[])(void) = {host_work,   other_sweep,  source_kernel,
                                                  other_array, smaller_grid, other_gain,
                                                  jump,        any_region,   round_trip};
    return makers[weighted(5, 5, 1, 3, grid.may_shrink ? 15 : 0, 1, 3 * !grid.copies_in_each_step, 1,
                           6 * grid.enters_data)]();
}
