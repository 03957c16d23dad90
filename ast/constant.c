/* Evaluates constant expressions. Whatever C leaves undefined (division by zero, a shift out of range, a
 * floating value too large for its integer) is simply not constant. */
#include "ast/constant.h"

typedef __int128 Wide;
typedef unsigned __int128 UnsignedWide;

/* `real` for a floating type; `bits`, extended as its type demands, for integers and pointers. */
typedef struct {
    UnsignedWide bits;
    long double real;
} Value;

enum { BYTE_BITS = 8, WIDE_BITS = 128 };

static bool evaluate(const Expr *expr, Value *value);

static bool is_signed(const Type *type)
{
    return type_is_integer(type) && !type_is_unsigned(type);
}

static bool give_bits(UnsignedWide bits, const Type *type, Value *value)
{
    int spare = WIDE_BITS - ((int)type_size(type) * BYTE_BITS);
    if (type->kind == TYPE_BOOL)
        value->bits = bits != 0;
    else if (is_signed(type))
        value->bits = (UnsignedWide)((Wide)(bits << spare) >> spare);
    else
        value->bits = bits << spare >> spare;
    return true;
}

static bool give_real(long double real, const Type *type, Value *value)
{
    if (type->kind == TYPE_FLOAT)
        real = (float)real;
    else if (type->kind == TYPE_DOUBLE)
        real = (double)real;
    value->real = real;
    return type->kind != TYPE_FLOAT16;
}

static long double as_real(Value value, const Type *type)
{
    if (type_is_floating(type))
        return value.real;
    return is_signed(type) ? (long double)(Wide)value.bits : (long double)value.bits;
}

static bool evaluate_truth(const Expr *expr, bool *truth)
{
    Value value = {0};
    if (!evaluate(expr, &value))
        return false;
    *truth = as_real(value, expr->type) != 0;
    return true;
}

static int64_t stride_of(const Type *pointer)
{
    return type_has_variable_size(pointer->base) ? -1 : type_size(pointer->base);
}

/* The address of an lvalue that is reached from a constant pointer, as in &((T *)0)->member. */
static bool evaluate_address(const Expr *expr, Value *value)
{
    Value index = {0};
    if (expr->kind == EXPR_UNARY && expr->op == OP_DEREFERENCE)
        return evaluate(expr->left, value);
    if (expr->kind == EXPR_MEMBER && evaluate_address(expr->left, value)) {
        value->bits += (UnsignedWide)expr->member->offset;
        return true;
    }
    if (expr->kind == EXPR_INDEX && !type_has_variable_size(expr->type) && evaluate(expr->left, value) &&
        evaluate(expr->right, &index)) {
        value->bits += index.bits * (UnsignedWide)type_size(expr->type);
        return true;
    }
    return false;
}

static bool evaluate_cast(const Expr *expr, Value *value)
{
    const Type *from = expr->left->type;
    if (from->kind == TYPE_ARRAY)
        return evaluate_address(expr->left, value);
    if (!evaluate(expr->left, value))
        return false;
    if (type_is_floating(expr->type))
        return give_real(as_real(*value, from), expr->type, value);
    if (!type_is_floating(from))
        return give_bits(value->bits, expr->type, value);
    if (expr->type->kind == TYPE_BOOL)
        return give_bits(value->real != 0, expr->type, value);
    if (!(value->real > -0x1p127L && value->real < 0x1p127L))
        return false;
    UnsignedWide whole = (UnsignedWide)(Wide)value->real;
    return give_bits(whole, expr->type, value) && value->bits == whole;
}

static bool evaluate_unary(const Expr *expr, Value *value)
{
    bool truth = false;
    if (expr->op == OP_ADDRESS)
        return evaluate_address(expr->left, value);
    if (expr->op == OP_NOT)
        return evaluate_truth(expr->left, &truth) && give_bits(!truth, expr->type, value);
    if (expr->op == OP_PLUS)
        return evaluate(expr->left, value);
    if ((expr->op != OP_NEGATE && expr->op != OP_COMPLEMENT) || !evaluate(expr->left, value))
        return false;
    if (type_is_floating(expr->type))
        return give_real(-value->real, expr->type, value);
    return give_bits(expr->op == OP_NEGATE ? -value->bits : ~value->bits, expr->type, value);
}

static bool compare(Operator op, Value a, Value b, const Type *type)
{
    bool equal = a.bits == b.bits;
    bool less = is_signed(type) ? (Wide)a.bits < (Wide)b.bits : a.bits < b.bits;
    bool greater = !equal && !less;
    if (type_is_floating(type)) {
        equal = a.real == b.real;
        less = a.real < b.real;
        greater = a.real > b.real;
    }
    if (op == OP_NOT_EQUAL)
        return !equal;
    return (equal && (op == OP_EQUAL || op == OP_LESS_EQUAL || op == OP_GREATER_EQUAL)) ||
           (less && (op == OP_LESS || op == OP_LESS_EQUAL)) ||
           (greater && (op == OP_GREATER || op == OP_GREATER_EQUAL));
}

static bool combine_reals(Operator op, long double a, long double b, const Type *type, Value *value)
{
    /* Doubles are computed as doubles: rounding twice could differ in the last place. */
    bool narrow = type->kind == TYPE_DOUBLE;
    switch (op) {
    case OP_ADD:
        return give_real(narrow ? (double)a + (double)b : a + b, type, value);
    case OP_SUBTRACT:
        return give_real(narrow ? (double)a - (double)b : a - b, type, value);
    case OP_MULTIPLY:
        return give_real(narrow ? (double)a * (double)b : a * b, type, value);
    case OP_DIVIDE:
        return give_real(narrow ? (double)a / (double)b : a / b, type, value);
    default:
        return false;
    }
}

static bool divide(Operator op, UnsignedWide a, UnsignedWide b, const Type *type, Value *value)
{
    if (b == 0)
        return false;
    UnsignedWide quotient = a / b;
    if (is_signed(type))
        quotient = (Wide)b == -1 ? -a : (UnsignedWide)((Wide)a / (Wide)b);
    return give_bits(op == OP_DIVIDE ? quotient : a - (quotient * b), type, value);
}

static bool combine_bits(Operator op, UnsignedWide a, UnsignedWide b, const Type *type, Value *value)
{
    bool can_shift = b < (UnsignedWide)type_size(type) * BYTE_BITS;
    switch (op) {
    case OP_ADD:
        return give_bits(a + b, type, value);
    case OP_SUBTRACT:
        return give_bits(a - b, type, value);
    case OP_MULTIPLY:
        return give_bits(a * b, type, value);
    case OP_DIVIDE:
    case OP_REMAINDER:
        return divide(op, a, b, type, value);
    case OP_BIT_AND:
        return give_bits(a & b, type, value);
    case OP_BIT_OR:
        return give_bits(a | b, type, value);
    case OP_BIT_XOR:
        return give_bits(a ^ b, type, value);
    case OP_SHIFT_LEFT:
        return can_shift && give_bits(a << b, type, value);
    case OP_SHIFT_RIGHT:
        return can_shift && give_bits(is_signed(type) ? (UnsignedWide)((Wide)a >> b) : a >> b, type, value);
    default:
        return false;
    }
}

static bool combine_pointers(const Expr *expr, Value a, Value b, Value *value)
{
    bool on_left = expr->left->type->kind == TYPE_POINTER;
    int64_t stride = stride_of(on_left ? expr->left->type : expr->right->type);
    if (stride <= 0)
        return false;
    if (expr->type->kind != TYPE_POINTER)
        return give_bits((UnsignedWide)((int64_t)(a.bits - b.bits) / stride), expr->type, value);
    (on_left ? &b : &a)->bits *= (UnsignedWide)stride;
    return combine_bits(expr->op, a.bits, b.bits, expr->type, value);
}

static bool evaluate_binary(const Expr *expr, Value *value)
{
    if (expr->op == OP_AND || expr->op == OP_OR) {
        bool truth = false;
        return evaluate_truth(expr->left, &truth) &&
               (truth == (expr->op == OP_OR) || evaluate_truth(expr->right, &truth)) &&
               give_bits(truth, expr->type, value);
    }
    /* The right side first: it is the short one in a long chain. */
    Value a = {0};
    Value b = {0};
    if (expr->op == OP_COMMA || !evaluate(expr->right, &b) || !evaluate(expr->left, &a))
        return false;
    if (operator_is_comparison(expr->op))
        return give_bits(compare(expr->op, a, b, expr->left->type), expr->type, value);
    if (expr->left->type->kind == TYPE_POINTER || expr->right->type->kind == TYPE_POINTER)
        return combine_pointers(expr, a, b, value);
    if (type_is_floating(expr->type))
        return combine_reals(expr->op, a.real, b.real, expr->type, value);
    return combine_bits(expr->op, a.bits, b.bits, expr->type, value);
}

static bool evaluate_conditional(const Expr *expr, Value *value)
{
    bool truth = false;
    if (!evaluate_truth(expr->condition, &truth))
        return false;
    if (truth && !expr->left)
        return type_compatible(expr->condition->type, expr->type) && evaluate(expr->condition, value);
    return evaluate(truth ? expr->left : expr->right, value);
}

static bool evaluate(const Expr *expr, Value *value)
{
    const Type *type = expr->type;
    if (!type || !type_is_scalar(type) || type->kind == TYPE_COMPLEX)
        return false;
    switch (expr->kind) {
    case EXPR_INTEGER:
        return give_bits(is_signed(type) ? (UnsignedWide)(int64_t)expr->integer : expr->integer, type, value);
    case EXPR_FLOATING:
        return give_real(expr->floating, type, value);
    case EXPR_NAME:
        return expr->symbol->kind == SYMBOL_ENUMERATOR &&
               give_bits((UnsignedWide)expr->symbol->value, type, value);
    case EXPR_SIZEOF:
        return !type_has_variable_size(expr->operand_type) && expr->operand_type->kind != TYPE_FOREIGN &&
               give_bits((UnsignedWide)type_size(expr->operand_type), type, value);
    case EXPR_CAST:
        return expr->left->type && evaluate_cast(expr, value);
    case EXPR_UNARY:
        return evaluate_unary(expr, value);
    case EXPR_BINARY:
        return evaluate_binary(expr, value);
    case EXPR_CONDITIONAL:
        return evaluate_conditional(expr, value);
    default:
        return false;
    }
}

bool constant_integer(const Expr *expr, int64_t *value)
{
    Value result = {0};
    if (!expr->type || !type_is_integer(expr->type) || !evaluate(expr, &result))
        return false;
    if (type_size(expr->type) > (int64_t)sizeof(int64_t) && (Wide)result.bits != (int64_t)result.bits)
        return false;
    *value = (int64_t)result.bits;
    return true;
}

bool constant_real(const Expr *expr, long double *value)
{
    Value result = {0};
    if (!expr->type || expr->type->kind == TYPE_POINTER || !evaluate(expr, &result))
        return false;
    *value = as_real(result, expr->type);
    return true;
}
