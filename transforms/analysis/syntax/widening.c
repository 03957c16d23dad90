#include "transforms/analysis/syntax/widening.h"

#include <float.h>

static int value_bits(const Type *type)
{
    if (type->kind == TYPE_BOOL)
        return 1;
    if (type_is_integer(type))
        return 8 * (int)type_size(type) - !type_is_unsigned(type);
    return type->kind == TYPE_FLOAT16       ? 11
           : type->kind == TYPE_FLOAT       ? FLT_MANT_DIG
           : type->kind == TYPE_DOUBLE      ? DBL_MANT_DIG
           : type->kind == TYPE_LONG_DOUBLE ? LDBL_MANT_DIG
                                            : 113;
}

bool type_holds_values_of(const Type *wide, const Type *narrow)
{
    if (!type_is_arithmetic(wide) || !type_is_arithmetic(narrow))
        return false;
    if (wide->kind == TYPE_COMPLEX)
        return type_holds_values_of(wide->base, narrow->kind == TYPE_COMPLEX ? narrow->base : narrow);
    if (narrow->kind == TYPE_COMPLEX ||
        (type_is_integer(wide) &&
         (!type_is_integer(narrow) || (type_is_unsigned(wide) && !type_is_unsigned(narrow)))))
        return false;
    return value_bits(wide) >= value_bits(narrow);
}

Expr *expr_unwidened(const Expr *expr)
{
    while (expr->kind == EXPR_CAST && type_holds_values_of(expr->type, expr->left->type))
        expr = expr->left;
    return (Expr *)expr;
}
