/* Subscripts that are within their dimension. */
#include "testsuite/generator/program.h"

#include <math.h>

static int coprime_to(int number)
{
    int prime = number_of(3, 5, 7, 11);
    return number % prime ? prime : 1;
}

static int power_of_two_within(int number)
{
    return 1 << ilogb(number);
}

/* The position plus so much that the sum wraps in the course of the loop. */
static Value wrapping(const Loop *loop)
{
    const Type *type = one_of(const Type *, &unsigned_type, &size_type);
    const char *head = new_constant(type, literal(-1 - choose(loop->extent)).text);
    return (Value){string_format("%s + %s", head, operand(converted(loop->position, type))), type, 0,
                   type_most(type), true};
}

Value distinct_subscript(const Loop *loop, int extent)
{
    enum { SHIFTED, REVERSED, STRIDED, ROTATED, PAIRED, PERMUTED, RING };
    Value position = loop->position;
    int room = extent - loop->extent, ring = power_of_two_within(extent);
    if (!rarely(20))
        return position;
    switch (
        weighted(4, 2, room >= loop->extent ? 6 : 0, 1, extent % 2 == 0, 2, ring >= loop->extent ? 3 : 0)) {
    case SHIFTED:
        return combined(position, '+', spelled(choose(room + 1)));
    case REVERSED:
        return combined(spelled(extent - 1), '-', position);
    case STRIDED:
        return combined(spelled(2), '*', position);
    case ROTATED:
        return divided(plus(position, between(1, 5)), '%', spelled(extent));
    case PAIRED:
        return known_within(combined(position, '^', literal(1)), 0, extent - 1);
    case PERMUTED: {
        const char *fill = string_format("(k * %d + 1) %% %d", coprime_to(extent), extent);
        return load(new_fixed(any_index_type(extent), extent, fill, 0, extent - 1), &position);
    }
    default:
        return divided(wrapping(loop), '%', spelled(ring));
    }
}

static Value within(Value value, int extent)
{
    value = as_integer(value);
    if (value.low >= 0 && value.high < extent)
        return value;
    return divided(value.low < 0 ? converted(value, &unsigned_type) : value, '%', literal(extent));
}

/* The loop that this dimension was most likely made for. */
static const Loop *matching_loop(const Object *object, int dimension)
{
    if (object->is_transposed && dimension >= object->rank - 2)
        dimension = 2 * object->rank - 3 - dimension;
    int usual = program.loops.count - object->rank + dimension;
    if (rarely(12))
        return program.loops.items[choose(program.loops.count)];
    return program.loops.items[usual < 0 ? 0 : usual];
}

static Value neighbour(Value position, int extent)
{
    int offset = number_of(1, -1, 2, -2);
    if (position.low + offset >= 0 && position.high + offset < extent)
        return plus(position, offset);
    Value moved = known_within(plus(position, offset), 0, extent - 1);
    Value is_inside = chance(30)
                          ? compared(converted(plus(position, offset), &unsigned_type), "<", spelled(extent))
                      : offset < 0 ? compared(position, ">=", literal(-offset))
                                   : compared(moved, "<", spelled(extent));
    return selected(is_inside, moved, position);
}

Value any_subscript(const Object *object, int dimension)
{
    enum { CONSTANT, NEIGHBOUR, HALVED, TWO_LOOPS, RING, HASHED, DATA };
    int extent = object->extent[dimension];
    const Loop *loop = program.loops.count ? matching_loop(object, dimension) : NULL;
    if (!loop || !loop->position.text)
        return literal(choose(extent));
    Value position = within(loop->position, extent);
    if (!rarely(object->is_written ? 50 : 25))
        return loop->extent <= extent ? distinct_subscript(loop, extent) : position;
    switch (weighted(2, 5, 1, 1, 2, extent > 1, 2)) {
    case CONSTANT:
        return spelled(choose(extent));
    case NEIGHBOUR:
        return neighbour(position, extent);
    case HALVED:
        return divided(position, '/', spelled(between(2, 3)));
    case TWO_LOOPS: {
        Value other = program.loops.items[choose(program.loops.count)]->position;
        return within(combined(loop->position, number_of('+', '-', '*'), other.text ? other : position),
                      extent);
    }
    case RING:
        return divided(wrapping(loop), '%', spelled(extent));
    case HASHED: {
        const char *factor = new_constant(&unsigned_type, text_of("2654435761u", "3000000000u"));
        const char *text =
            string_format("(%s * %s) >> %d", operand(converted(loop->position, &unsigned_type)), factor,
                          32 - ilogb(extent));
        return (Value){text, &unsigned_type, 0, power_of_two_within(extent) - 1, true};
    }
    default:
        return within(any_expression(0), extent);
    }
}
