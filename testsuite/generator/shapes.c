/* Nests of the shapes that particular optimisations look for, which chance alone would seldom make.
 * Their parts are as random as any, so many are near misses. */
#include "testsuite/generator/program.h"

static void open_independent(int extent, int tight)
{
    open_loop(
        (LoopRequest){0, extent, ITERATIONS_INDEPENDENT, tight, .is_exact = true, .is_plain = !rarely(30)});
}

/* Writes every element of a new array, perhaps from one that lies the other way. */
static const char *whole_array(void)
{
    int rows = program.sizes[1] + 7, columns = program.sizes[2] > 200 ? rows + 17 : program.sizes[2];
    open_independent(rows, 1);
    open_independent(columns, 0);
    Object *target =
        new_object((Object){usual_type(), 2, {rows, columns}, CONTENTS_SUMS, .is_reserved = true});
    const Value *subscripts = claim(target, USE_OWN, "");
    Value value = PART(any_expression(0));
    if (chance(70)) {
        Object *source = new_object((Object){usual_type(), 2, {columns, rows}, .is_transposed = true});
        const Value *anywhere = claim(source, USE_READ, ""), mirrored[] = {subscripts[1], subscripts[0]};
        Value loaded = load(source, rarely(20) ? anywhere : mirrored);
        value = chance(40) ? combined(loaded, '+', value) : loaded;
    }
    target->is_overwritten = true;
    const char *body = store(target, subscripts, storable(target, value));
    target->is_reserved = false;
    return close_loops(0, rarely(15) ? joined(body, PART(any_statement())) : body);
}

static const char *plane(int rank)
{
    for (int tight = rank - 1; tight >= 0; tight--)
        open_independent(program.sizes[1], tight);
    return close_loops(1, rarely(30) ? PART(any_block()) : PART(any_store()));
}

/* A parallel loop around several nests. */
static const char *imperfect_nest(void)
{
    open_independent(program.sizes[0], 0);
    const char *before = chance(30) ? PART(any_statement()) : "", *first = PART(plane(2));
    const char *second = chance(80) ? PART(plane(between(1, 2))) : PART(any_statement());
    return close_loop(string_format("%s%s%s", before, first, second));
}

/* A serial loop around a parallel one, or the reverse, in which each step reads the one before. */
static const char *recurrence(void)
{
    int steps = program.sizes[0] + 1, width = program.sizes[1];
    bool is_outside = program.region == REGION_KERNELS && chance(70), is_transposed = chance(30);
    Value step, point;
    for (int depth = 0; depth < 2; depth++) {
        if (depth == !is_outside) {
            step = open_loop((LoopRequest){1, steps, .iterations = ITERATIONS_FREE})->position;
        } else {
            open_independent(width, 0);
            point = list_last(program.loops)->position;
        }
    }
    Object shape = {usual_type(), 2, .is_reserved = true};
    shape.extent[is_transposed] = steps;
    shape.extent[!is_transposed] = width;
    Object *grid = new_object(shape);
    Value here[2], before[2];
    here[is_transposed] = step;
    before[is_transposed] =
        selected(compared(step, ">", literal(0)), known_within(plus(step, -1), 0, steps), step);
    before[is_transposed] = step.low > 0 ? plus(step, -1) : before[is_transposed];
    here[!is_transposed] = before[!is_transposed] = point;
    if (is_outside && rarely(40))
        before[!is_transposed] = any_subscript(grid, !is_transposed);
    /* With a neighbour's value, a step must not read its own row. */
    if (step.low == 0)
        before[!is_transposed] = point;
    Value earlier = load(grid, before);
    const char *body = store(grid, here, storable(grid, combined(earlier, '+', PART(any_expression(0)))));
    grid->is_reserved = false;
    return close_loops(0, body);
}

/* Sums and the like, for the compiler to find. */
static const char *bare_accumulation(void)
{
    bool is_kernels = program.region == REGION_KERNELS;
    open_loop(
        (LoopRequest){0, program.sizes[2],
                      .iterations = is_kernels && chance(60) ? ITERATIONS_FREE : ITERATIONS_INDEPENDENT});
    return close_loop(chance(70) ? PART(any_reduction()) : PART(any_accumulation()));
}

const char *shaped_nest(void)
{
    if (program.region == REGION_KERNELS && chance(50))
        return PART(carrying_nest());
    static const char *(*const makers[])(void) = {bare_accumulation, whole_array, imperfect_nest, recurrence,
                                                  inner_work};
    return makers[weighted(7, 5, 2, 3, 5)]();
}
