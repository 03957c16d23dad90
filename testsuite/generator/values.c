#include "testsuite/generator/values.h"

#include "support/text.h"
#include "testsuite/generator/choices.h"

#include <math.h>
#include <stdlib.h>

const Type int_type = {"int", 32, true, false}, long_type = {"long", 64, true, false},
           unsigned_type = {"unsigned", 32, false, false}, size_type = {"size_t", 64, false, false},
           byte_type = {"unsigned char", 8, false, false}, float_type = {"float", 32, true, true},
           double_type = {"double", 64, true, true};

/* Those that can index an array come first. */
static const Type other_types[] = {
    {"short", 16, true, false},     {"unsigned short", 16, false, false},     {"signed char", 8, true, false},
    {"long long", 64, true, false}, {"unsigned long long", 64, false, false}, {"char", 8, true, false},
    {"_Bool", 1, false, false},     {"__int128", 128, true, false},
};
enum { OTHER_INDEX_TYPES = 5 };

const Type *any_type(void)
{
    if (chance(25))
        return &other_types[choose(COUNT_OF(other_types))];
    return one_of(const Type *, &int_type, &double_type, &double_type, &float_type, &float_type, &long_type,
                  &unsigned_type, &size_type, &byte_type);
}

const Type *any_index_type(int most)
{
    if (!rarely(35))
        return &int_type;
    const Type *type = chance(25) ? &other_types[choose(OTHER_INDEX_TYPES)]
                                  : one_of(const Type *, &long_type, &unsigned_type, &size_type,
                                           &unsigned_type, &size_type, &byte_type);
    return type_most(type) >= most ? type : &unsigned_type;
}

double type_most(const Type *type)
{
    return type->is_floating ? EXACT : ldexp(1, type->bits - type->is_signed) - 1;
}

const Type *common_type(const Type *a, const Type *b)
{
    if (a->is_floating != b->is_floating)
        return a->is_floating ? a : b;
    const Type *wider = a->bits > b->bits || (a->bits == b->bits && !a->is_signed) ? a : b;
    return wider->bits < 32 ? &int_type : wider;
}

Value literal(int number)
{
    return (Value){string_format("%d", number), &int_type, number, number, number < 0};
}

const char *operand(Value value)
{
    return value.is_compound ? string_format("(%s)", value.text) : value.text;
}

Value known_within(Value value, double low, double high)
{
    value.low = low;
    value.high = high;
    return value;
}

/* What does not fit an unsigned type wraps. */
static Value wrapped(Value value)
{
    bool wraps = !value.type->is_signed && (value.low < 0 || value.high > type_most(value.type));
    return wraps ? known_within(value, 0, type_most(value.type)) : value;
}

static Value cast(Value value, const Type *type)
{
    return wrapped(
        (Value){string_format("(%s)%s", type->name, operand(value)), type, value.low, value.high, false});
}

Value as_integer(Value value)
{
    return value.type->is_floating ? cast(value, &long_type) : value;
}

static Value binary(Value a, const char *operation, Value b, double low, double high)
{
    return (Value){string_format("%s %s %s", operand(a), operation, operand(b)), common_type(a.type, b.type),
                   low, high, true};
}

Value fitted(Value value, double low, double high)
{
    if (value.low >= low && value.high <= high)
        return value;
    value = as_integer(value);
    /* A power of two would hide the high bits. */
    int modulus = high == 63 || high > 1000 ? 61 : (int)high + 1;
    if (value.low < 0 && low > 1 - modulus)
        value = cast(value, &unsigned_type);
    return binary(value, "%", literal(modulus), value.low < 0 ? 1 - modulus : 0, modulus - 1);
}

Value converted(Value value, const Type *type)
{
    if (value.type == type)
        return value;
    if (type->is_signed || type->bits == 1)
        return cast(fitted(value, type->is_signed ? -type_most(type) : 0, type_most(type)), type);
    return cast(as_integer(value), type);
}

/* Keeps the operands of a signed or floating operation within `limit`. */
static void limit_operands(Value *a, Value *b, double limit)
{
    if (common_type(a->type, b->type)->is_signed) {
        *a = fitted(*a, -limit, limit);
        *b = fitted(*b, -limit, limit);
    }
}

static Value bitwise(Value a, const char *operation, Value b)
{
    a = as_integer(a);
    b = as_integer(b);
    limit_operands(&a, &b, EXACT - 1);
    double most = fmax(fmax(a.high, -a.low), fmax(b.high, -b.low)), power = ldexp(1, ilogb(most + 1) + 1);
    return wrapped(binary(a, operation, b, a.low < 0 || b.low < 0 ? -power : 0, power - 1));
}

Value combined(Value a, char operation, Value b)
{
    const char *spelling = string_format("%c", operation);
    if (operation != '+' && operation != '-' && operation != '*')
        return bitwise(a, spelling, b);
    limit_operands(&a, &b, operation == '*' ? 2800 : EXACT / 2);
    if (operation == '+')
        return wrapped(binary(a, spelling, b, a.low + b.low, a.high + b.high));
    if (operation == '-')
        return wrapped(binary(a, spelling, b, a.low - b.high, a.high - b.low));
    double corners[] = {a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high};
    return wrapped(binary(a, spelling, b, fmin(fmin(corners[0], corners[1]), fmin(corners[2], corners[3])),
                          fmax(fmax(corners[0], corners[1]), fmax(corners[2], corners[3]))));
}

Value divided(Value a, char operation, Value divisor)
{
    a = as_integer(a);
    divisor = as_integer(divisor);
    const Type *type = common_type(a.type, divisor.type);
    a = type->is_signed || a.low >= 0 ? a : known_within(a, 0, type_most(type));
    if (operation == '%')
        return binary(a, "%", divisor, a.low < 0 ? 1 - divisor.high : 0, divisor.high - 1);
    return binary(a, "/", divisor, fmin(0, trunc(a.low / divisor.low)), fmax(0, trunc(a.high / divisor.low)));
}

Value compared(Value a, const char *operation, Value b)
{
    if (a.type->is_floating || b.type->is_floating)
        limit_operands(&a, &b, EXACT);
    Value result = binary(a, operation, b, 0, 1);
    result.type = &int_type;
    return result;
}

Value selected(Value condition, Value a, Value b)
{
    limit_operands(&a, &b, EXACT);
    return wrapped((Value){string_format("%s ? %s : %s", condition.text, operand(a), operand(b)),
                           common_type(a.type, b.type), fmin(a.low, b.low), fmax(a.high, b.high), true});
}

Value plus(Value value, int offset)
{
    return offset == 0 ? value : combined(value, offset < 0 ? '-' : '+', literal(abs(offset)));
}
