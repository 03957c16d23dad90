/* Expressions with their C type and the range of their value.
 *
 * Every value is a whole number, and operands are folded into a smaller range wherever an operation could
 * overflow or round. So results do not depend on the order of a sum or on fused multiply-adds, and are
 * compared exactly. */
#ifndef TESTSUITE_GENERATOR_VALUES_H
#define TESTSUITE_GENERATOR_VALUES_H

#include <stdbool.h>

typedef struct {
    const char *name;
    int bits;
    bool is_signed, is_floating;
} Type;

extern const Type int_type, long_type, unsigned_type, size_type, byte_type, float_type, double_type;

typedef struct {
    const char *text;
    const Type *type;
    double low, high;
    bool is_compound; /* it needs parentheses as an operand */
} Value;

/* A float holds every whole number up to twice this. */
enum { EXACT = 1 << 23 };

const Type *any_type(void);
/* One that holds 0 to `most`, and can index an array. */
const Type *any_index_type(int most);
const Type *common_type(const Type *a, const Type *b);
double type_most(const Type *type);

Value literal(int number);
const char *operand(Value value);
/* The value, or a remainder of it, from `low` to `high`. That range holds 0. */
Value fitted(Value value, double low, double high);
Value as_integer(Value value);
Value converted(Value value, const Type *type);
/* `operation` is one of + - * & | ^. */
Value combined(Value a, char operation, Value b);
/* `operation` is / or %, and `divisor` is positive. */
Value divided(Value a, char operation, Value divisor);
Value compared(Value a, const char *operation, Value b);
Value selected(Value condition, Value a, Value b);
Value plus(Value value, int offset);
/* For a caller that knows better than the arithmetic. */
Value known_within(Value value, double low, double high);

#endif
