/* Expressions and types as the user would write them in C, for messages. Implicit conversions are left out.
 */
#include "ast/inspect/spell.h"

#include "ast/query.h"
#include "ast/walk.h"

#include <inttypes.h>

/* ---- Types */

static const char *basic_type_name(TypeKind kind)
{
    static const char *const names[] = {
        [TYPE_ERROR] = "<error>",
        [TYPE_VOID] = "void",
        [TYPE_BOOL] = "_Bool",
        [TYPE_CHAR] = "char",
        [TYPE_SIGNED_CHAR] = "signed char",
        [TYPE_UNSIGNED_CHAR] = "unsigned char",
        [TYPE_SHORT] = "short",
        [TYPE_UNSIGNED_SHORT] = "unsigned short",
        [TYPE_INT] = "int",
        [TYPE_UNSIGNED_INT] = "unsigned int",
        [TYPE_LONG] = "long",
        [TYPE_UNSIGNED_LONG] = "unsigned long",
        [TYPE_LONG_LONG] = "long long",
        [TYPE_UNSIGNED_LONG_LONG] = "unsigned long long",
        [TYPE_INT128] = "__int128",
        [TYPE_UNSIGNED_INT128] = "unsigned __int128",
        [TYPE_ENUM] = "enum",
        [TYPE_FLOAT16] = "_Float16",
        [TYPE_FLOAT] = "float",
        [TYPE_DOUBLE] = "double",
        [TYPE_LONG_DOUBLE] = "long double",
        [TYPE_FLOAT128] = "_Float128",
        [TYPE_STRUCT] = "struct",
        [TYPE_UNION] = "union",
        [TYPE_VA_LIST] = "va_list",
    };
    return names[kind];
}

/* Each is followed by a space. */
static const char *qualifier_words(unsigned qualifiers)
{
    return string_format("%s%s%s%s", qualifiers & QUALIFIER_CONST ? "const " : "",
                         qualifiers & QUALIFIER_VOLATILE ? "volatile " : "",
                         qualifiers & QUALIFIER_RESTRICT ? "restrict " : "",
                         qualifiers & QUALIFIER_ATOMIC ? "_Atomic " : "");
}

static const char *specifier(const Type *type)
{
    if (type->typedef_name)
        return type->typedef_name->name;
    if (type->kind == TYPE_FOREIGN)
        return type->name;
    if (type->kind == TYPE_COMPLEX)
        return string_format("%s _Complex", type_spelling(type->base));
    if (type->kind == TYPE_VECTOR)
        return string_format("__vector(%" PRId64 ") %s", type->length, type_spelling(type->base));
    if (type->tag)
        return string_format("%s %s", basic_type_name(type->kind),
                             type->tag->name ? type->tag->name : "<anonymous>");
    return basic_type_name(type->kind);
}

static const char *suffix(const Type *type)
{
    if (type->kind == TYPE_ARRAY) {
        if (type->extent)
            return "[*]";
        return type->length == LENGTH_UNKNOWN ? "[]" : string_format("[%" PRId64 "]", type->length);
    }
    Text text = {0};
    list_each (parameter, type->parameters)
        text_printf(&text, "%s%s", parameter_index ? ", " : "", type_spelling(parameter));
    if (type->is_variadic)
        text_append(&text, text.length ? ", ..." : "...");
    return string_format("(%s)", !text.length && type->has_prototype ? "void" : text_string(&text));
}

const char *type_spelling(const Type *type)
{
    const char *declarator = "";
    for (; !type->typedef_name; type = type->base) {
        if (type->kind == TYPE_POINTER)
            declarator = string_format("*%s%s", qualifier_words(type->qualifiers), declarator);
        else if (type->kind == TYPE_ARRAY || type->kind == TYPE_FUNCTION)
            declarator = declarator[0] == '*' ? string_format("(%s)%s", declarator, suffix(type))
                                              : string_format("%s%s", declarator, suffix(type));
        else
            break;
    }
    Text text = {0};
    text_printf(&text, "%s%s%s%s", qualifier_words(type->qualifiers), specifier(type),
                declarator[0] == '[' ? "" : " ", declarator);
    const char *spelling = text_string(&text);
    return string_copy(spelling, text.length - (spelling[text.length - 1] == ' '));
}

/* ---- Expressions */

static void spell(Text *text, const Expr *expr, Precedence least);

static Precedence precedence_of(const Expr *expr)
{
    if (expr->kind == EXPR_UNARY || expr->kind == EXPR_BINARY)
        return operator_precedence(expr->op);
    if (expr->kind == EXPR_ASSIGN)
        return PRECEDENCE_ASSIGN;
    if (expr->kind == EXPR_CONDITIONAL)
        return PRECEDENCE_CONDITIONAL;
    return expr->kind == EXPR_CAST ? PRECEDENCE_PREFIX : PRECEDENCE_POSTFIX;
}

static void spell_then(Text *text, const Expr *expr, Precedence least, const char *after)
{
    if (expr)
        spell(text, expr, least);
    text_append(text, after);
}

/* Inferred bounds can run to pages, which tell a reader nothing. */
static void spell_subscript(Text *text, Expr *expr, Precedence least, const char *after)
{
    enum { MOST_NODES = 32 };
    bool is_long = expr && expr_is_larger(expr, MOST_NODES);
    text_append(text, is_long ? "..." : "");
    spell_then(text, is_long ? NULL : expr, least, after);
}

static void spell_constant(Text *text, const Expr *expr)
{
    if (expr->text)
        text_append(text, expr->text);
    else if (expr->kind == EXPR_FLOATING)
        text_printf(text, "%Lg", expr->floating);
    else if (type_is_unsigned(expr->type))
        text_printf(text, "%" PRIu64, expr->integer);
    else
        text_printf(text, "%" PRId64, (int64_t)expr->integer);
}

static void spell_unary(Text *text, const Expr *expr)
{
    if (operator_precedence(expr->op) == PRECEDENCE_POSTFIX) {
        spell_then(text, expr->left, PRECEDENCE_POSTFIX, operator_spelling(expr->op));
        return;
    }
    const char *sign = operator_spelling(expr->op);
    const Expr *operand = expr_unconverted(expr->left);
    bool would_merge = operand->kind == EXPR_UNARY && (sign[0] == '+' || sign[0] == '-') &&
                       operator_spelling(operand->op)[0] == sign[0];
    text_printf(text, "%s%s", sign, would_merge ? " " : "");
    spell(text, operand, PRECEDENCE_PREFIX);
}

static void spell_member(Text *text, const Expr *expr)
{
    const Expr *record = expr->left;
    while (record->kind == EXPR_MEMBER && !record->member->name)
        record = record->left;
    if (record->kind == EXPR_UNARY && record->op == OP_DEREFERENCE)
        spell_then(text, record->left, PRECEDENCE_POSTFIX, "->");
    else
        spell_then(text, record, PRECEDENCE_POSTFIX, ".");
    text_append(text, expr->member->name ? expr->member->name : "<anonymous>");
}

static void spell_call(Text *text, const Expr *expr)
{
    spell_then(text, expr->left, PRECEDENCE_POSTFIX, "(");
    list_each (argument, expr->arguments)
        spell_then(text, argument, PRECEDENCE_ASSIGN, argument_index + 1 < expr->arguments.count ? ", " : "");
    text_append(text, ")");
}

static void spell_bare(Text *text, const Expr *expr)
{
    switch (expr->kind) {
    case EXPR_INTEGER:
    case EXPR_FLOATING:
        spell_constant(text, expr);
        break;
    case EXPR_STRING:
        text_append(text, "\"...\"");
        break;
    case EXPR_NAME:
        text_append(text, expr->symbol->name ? expr->symbol->name : "<unnamed>");
        break;
    case EXPR_UNARY:
        spell_unary(text, expr);
        break;
    case EXPR_BINARY:
        spell_then(text, expr->left, precedence_of(expr), expr->op == OP_COMMA ? "" : " ");
        text_printf(text, "%s ", operator_spelling(expr->op));
        spell(text, expr->right, (Precedence)(precedence_of(expr) + 1));
        break;
    case EXPR_ASSIGN:
        spell_then(text, expr->left, PRECEDENCE_PREFIX, string_format(" %s= ", operator_spelling(expr->op)));
        spell(text, expr->right, PRECEDENCE_ASSIGN);
        break;
    case EXPR_CONDITIONAL:
        spell_then(text, expr->condition, PRECEDENCE_OR, expr->left ? " ? " : " ?");
        spell_then(text, expr->left, PRECEDENCE_COMMA, expr->left ? " : " : ": ");
        spell(text, expr->right, PRECEDENCE_CONDITIONAL);
        break;
    case EXPR_CAST:
        text_printf(text, "(%s)", type_spelling(expr->type));
        spell(text, expr->left, PRECEDENCE_PREFIX);
        break;
    case EXPR_CALL:
        spell_call(text, expr);
        break;
    case EXPR_INDEX:
        spell_then(text, expr->left, PRECEDENCE_POSTFIX, "[");
        spell_subscript(text, expr->right, PRECEDENCE_COMMA, "]");
        break;
    case EXPR_SECTION:
        text_append(text, expr->is_in_bytes ? "((char *)" : "");
        spell_then(text, expr->left, PRECEDENCE_POSTFIX, expr->is_in_bytes ? ")[" : "[");
        spell_subscript(text, expr->right, PRECEDENCE_OR, ":");
        spell_subscript(text, expr->length, PRECEDENCE_OR, "]");
        break;
    case EXPR_MEMBER:
        spell_member(text, expr);
        break;
    case EXPR_SIZEOF:
        text_printf(text, "sizeof(%s)",
                    expr->left ? expr_spelling(expr->left) : type_spelling(expr->operand_type));
        break;
    case EXPR_COMPOUND_LITERAL:
        text_printf(text, "(%s){...}", type_spelling(expr->type));
        break;
    case EXPR_STATEMENT:
    case EXPR_LAMBDA:
        text_append(text, "({...})");
        break;
    case EXPR_VA_ARG:
        text_printf(text, "va_arg(%s, %s)", expr_spelling(expr->left), type_spelling(expr->type));
        break;
    case EXPR_LABEL_ADDRESS:
        text_printf(text, "&&%s", expr->symbol->name);
        break;
    case EXPR_FOREIGN:
        spell_then(text, expr->left, PRECEDENCE_POSTFIX, expr->left ? "." : "");
        text_append(text, expr->text);
        break;
    case EXPR_TYPE:
        text_append(text, type_spelling(expr->type));
        break;
    }
}

static void spell(Text *text, const Expr *expr, Precedence least)
{
    expr = expr_unconverted(expr);
    bool needs_parentheses = precedence_of(expr) < least;
    text_append(text, needs_parentheses ? "(" : "");
    spell_bare(text, expr);
    text_append(text, needs_parentheses ? ")" : "");
}

const char *expr_spelling(const Expr *expr)
{
    Text text = {0};
    spell(&text, expr, PRECEDENCE_COMMA);
    return text_string(&text);
}
