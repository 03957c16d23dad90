/* Numbers and strings: in the user's spelling when there is one, else in the shortest exact one. */
#include "codegen/syntax.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *integer_spelling(const Expr *literal)
{
    const Type *type = literal->type;
    if (type->kind == TYPE_BOOL)
        return literal->integer ? "true" : "false";
    bool is_unsigned = type_is_unsigned(type) && type->kind >= TYPE_INT;
    const char *suffix = type->kind < TYPE_LONG ? "" : type->kind < TYPE_LONG_LONG ? "L" : "LL";
    if (type->kind == TYPE_UNSIGNED_INT)
        return string_format("%uU", (unsigned)literal->integer);
    if (is_unsigned)
        return string_format("%lluU%s", (unsigned long long)literal->integer, suffix);
    long long value = type->kind < TYPE_LONG ? (int)literal->integer : (long long)literal->integer;
    /* The lowest value has no literal: its negation does not fit. */
    if (value == (type->kind < TYPE_LONG ? INT32_MIN : INT64_MIN))
        return string_format("(%lld%s - 1)", value + 1, suffix);
    return string_format("%lld%s", value, suffix);
}

static bool reads_back(const char *digits, long double value, TypeKind kind)
{
    if (kind <= TYPE_FLOAT)
        return strtof(digits, NULL) == (float)value;
    return kind == TYPE_DOUBLE ? strtod(digits, NULL) == (double)value : strtold(digits, NULL) == value;
}

static const char *floating_spelling(const Expr *literal)
{
    TypeKind kind = literal->type->kind;
    long double value = literal->floating;
    const char *suffix = kind <= TYPE_FLOAT ? "f" : kind == TYPE_DOUBLE ? "" : "l";
    if (!isfinite(value))
        return string_format("%s__builtin_%s%s(%s)", signbit(value) ? "-" : "", isinf(value) ? "inf" : "nan",
                             suffix, isinf(value) ? "" : "\"\"");
    const char *digits = "";
    for (int precision = FLT_DIG; precision <= LDBL_DECIMAL_DIG; precision++) {
        digits = string_format("%.*Lg", precision, value);
        if (reads_back(digits, value, kind))
            break;
    }
    return string_format("%s%s%s", digits, strpbrk(digits, ".e") ? "" : ".0", *suffix == 'l' ? "L" : suffix);
}

static const char *wide_string_spelling(const Expr *literal)
{
    const Type *element = literal->type->base;
    size_t size = (size_t)type_size(element);
    const char *prefix = size == sizeof(uint16_t) ? "u" : "U";
    Text text = {0};
    text_printf(&text, "%s\"", prefix);
    bool after_escape = false;
    for (int64_t i = 0; i + 1 < literal->type->length; i++) {
        uint32_t code = 0;
        memcpy(&code, literal->text + (size_t)i * size, size);
        bool is_plain = code >= ' ' && code <= '~' && !strchr("\"\\?", (int)code) &&
                        !(after_escape && isxdigit((int)code));
        text_printf(&text, is_plain ? "%c" : "\\x%x", code);
        after_escape = !is_plain;
    }
    text_append(&text, "\"");
    return text_string(&text);
}

const char *literal_spelling(const Expr *literal)
{
    if (literal->kind == EXPR_STRING)
        return type_size(literal->type->base) == 1
                   ? quoted_bytes(literal->text, (size_t)literal->type->length - 1)
                   : wide_string_spelling(literal);
    if (literal->text)
        return literal->text;
    return literal->kind == EXPR_INTEGER ? integer_spelling(literal) : floating_spelling(literal);
}
