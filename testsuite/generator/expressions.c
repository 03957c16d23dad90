/* Expressions without side effects. */
#include "testsuite/generator/program.h"

#include <math.h>

/* Subscripts hold loads, which hold subscripts. */
enum { DEEPEST_LOAD = 2 };
static int open_loads;

static Object *readable(void)
{
    Object *object = old_object(USE_READ, "", NULL);
    return object ? object : new_object(shape_to_read());
}

static Value any_load(void)
{
    open_loads++;
    Object *object = readable();
    Value value = load(object, claim(object, USE_READ, ""));
    open_loads--;
    return value;
}

static Value any_position(void)
{
    if (program.loops.count == 0)
        return literal(1);
    Value position = program.loops.items[program.loops.count - 1 - choose(program.loops.count)]->position;
    return position.text ? position : literal(1);
}

Value any_number(int number)
{
    if (number < 0 || !may_load_bounds() || !rarely(12))
        return spelled(number);
    return load(new_fixed(any_index_type(number), 0, literal(number).text, number, number), NULL);
}

static Value any_leaf(void)
{
    enum { POSITION, NUMBER, TEMPORARY, LOAD };
    switch (weighted(2, 1, program.temporaries.count ? 4 : 0, open_loads < DEEPEST_LOAD ? 10 : 0)) {
    case POSITION:
        return any_position();
    case NUMBER:
        return any_number(between(1, 9));
    case TEMPORARY:
        return program.temporaries.items[program.temporaries.count - 1 - choose(program.temporaries.count)];
    default:
        return any_load();
    }
}

static Value called(Value value)
{
    value = fitted(value, -2000, 2000);
    const char *type = value.type->name;
    if (chance(50)) {
        const char *name = declare_function("halve", joined("static ", type),
                                            string_format("(%s x) { return x %% 2 ? x : x / 2; }\n", type));
        if (!value.type->is_floating)
            return (Value){string_format("%s(%s)", name, value.text), value.type, fmin(value.low, 0),
                           fmax(value.high, 0), false};
    }
    const char *text = string_format("%s(%s)", value.type->is_floating ? "fabs" : "labs", value.text);
    return (Value){text, value.type->is_floating ? &double_type : &long_type, 0, fmax(value.high, -value.low),
                   false};
}

Value any_expression(int depth)
{
    enum { LEAF, ARITHMETIC, BITS, QUOTIENT, SELECTION, CAST, CALL };
    if (depth == 0)
        return PART(any_leaf());
    /* The first operand is one part whatever follows, so that an expression can shrink to it. */
    Value first = PART(any_expression(depth - 1));
    switch (weighted(12, 14, 1, 1, 2, 1, 1)) {
    case LEAF:
        return first;
    case ARITHMETIC: {
        Value second = PART(any_expression(depth - 1));
        return combined(first, number_of('+', '-', '*', '+'), second);
    }
    case BITS: {
        Value second = PART(any_expression(0));
        return combined(first, number_of('&', '|', '^'), second);
    }
    case QUOTIENT: {
        Value divisor = any_number(between(2, 9));
        return divided(first, number_of('/', '%'), divisor);
    }
    case SELECTION: {
        Value condition = PART(any_condition());
        return selected(condition, first, PART(any_expression(0)));
    }
    case CAST:
        return converted(first, any_type());
    default:
        return called(first);
    }
}

/* A number at which comparisons of mixed types and sums change their meaning. */
static Value extreme_number(void)
{
    const Type *type = one_of(const Type *, &size_type, &unsigned_type, &int_type, &long_type);
    const char *text =
        text_of("-1", "-3", "0", "0x7fffffff", "-0x7fffffff - 1", type->bits == 64 ? "0x100000002" : "2",
                type->bits == 64 ? "0x7fffffffffffffff" : "5");
    return (Value){new_constant(type, text), type, type->is_signed ? -type_most(type) : 0, type_most(type),
                   false};
}

Value any_condition(void)
{
    enum { BOUND, REMAINDER, DATA, EXTREME, WINDOW, ADDRESS, BOTH };
    const char *relation = text_of("<", ">=", ">", "<=", "!=", "==");
    Value position = any_position();
    int middle = (int)position.high / 2;
    switch (weighted(4, 2, 4, 3, 2, 1, 2)) {
    case BOUND:
        return compared(position, relation, any_number(middle));
    case REMAINDER:
        return compared(divided(position, '%', literal(between(2, 4))), relation, literal(1));
    case DATA: {
        Value left = PART(any_expression(0));
        return compared(left, relation, chance(50) ? PART(any_expression(0)) : literal(20));
    }
    case EXTREME:
        return compared(position, relation, extreme_number());
    case WINDOW: {
        Value offset =
            plus(converted(position, one_of(const Type *, &unsigned_type, &size_type)), -between(1, 4));
        return compared(offset, relation, any_number(middle));
    }
    case ADDRESS: {
        Object *object = readable();
        return is_marked(object, claim(object, USE_READ, ""));
    }
    default: {
        Value first = PART(any_condition()), second = PART(any_condition());
        return compared(first, text_of("&&", "||"), second);
    }
    }
}
