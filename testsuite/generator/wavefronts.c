/* Tables in which a cell needs its neighbours. One on the other diagonal makes the tiles slant, and is a near
 * miss if it is two columns away. */
#include "testsuite/generator/program.h"

static Value neighbour(Object *table, const Value *own, int down, int across)
{
    Value subscripts[] = {plus(own[0], down), plus(own[1], across)};
    return load(table, subscripts);
}

static Value new_value(Object *table, const Value *own, int rim)
{
    Value value = combined(neighbour(table, own, -1, 0), '+', neighbour(table, own, 0, -1));
    for (int more = choose(3); more > 0; more--) {
        int down = between(-1, 1), across = rarely(40) ? -down * rim : chance(50) ? down : 0;
        Value other = neighbour(table, own, down, across);
        value = chance(30) ? selected(PART(any_condition()), value, other) : combined(value, '^', other);
    }
    return storable(table, combined(value, '+', as_integer(PART(any_expression(0)))));
}

static const char *wavefront_nest(void)
{
    int around = program.loops.count;
    bool is_transposed = chance(25);
    Object shape = {&unsigned_type, 2, .contents = CONTENTS_SUMS, .is_reserved = true};
    Value own[2];
    int rim = rarely(15) ? 2 : 1;
    for (int depth = 0; depth < 2; depth++) {
        int extent = program.runs < 150 && chance(50) ? between(65, 140) : between(16, 40);
        LoopRequest request = {0, extent, ITERATIONS_FREE, .is_exact = true, .is_plain = !rarely(40)};
        own[depth != is_transposed] = plus(open_loop(request)->position, rim);
        shape.extent[depth != is_transposed] = extent + 2 * rim;
    }
    Object *table = new_object(shape);
    const char *body = store(table, own, new_value(table, own, rim));
    if (chance(25)) {
        body = headed(string_format("if (%s)", PART(any_condition()).text), body);
        if (chance(60))
            body = joined(body, headed("else", store(table, own, new_value(table, own, rim))));
    }
    table->is_reserved = false;
    if (rarely(20))
        return close_loops(around, joined(body, PART(any_statement())));
    return chance(30) ? close_choosing_loops(around, body, load(table, own), combined(own[0], '+', own[1]))
                      : close_loops(around, body);
}

const char *wavefront_region(void)
{
    open_region(REGION_KERNELS);
    bool is_repeated = chance(20);
    if (is_repeated)
        open_loop((LoopRequest){0, 2, ITERATIONS_FREE, .is_exact = true});
    const char *nest = wavefront_nest();
    next_piece();
    return close_region(is_repeated ? close_loop(nest) : nest);
}
