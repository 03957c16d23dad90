/* The expression constructors of build.h. */
#include "ast/edit/build.h"

#include "ast/constant.h"

#include <limits.h>
#include <string.h>

ExprList expr_list(Expr *const *items, int count)
{
    ExprList list = {0};
    for (int i = 0; i < count; i++)
        if (items[i])
            list_add(&list, items[i]);
    return list;
}

Expr *expr_new(ExprKind kind, Type *type, Location location)
{
    Expr *expr = NEW(Expr);
    expr->kind = kind;
    expr->type = type;
    expr->location = location;
    return expr;
}

static Expr *operation(ExprKind kind, Operator op, Type *type, Expr *left, Expr *right)
{
    Expr *expr = expr_new(kind, type, left ? left->location : (Location){0});
    expr->op = op;
    expr->left = left;
    expr->right = right;
    return expr;
}

static Expr *leaf(ExprKind kind, Type *type)
{
    return expr_new(kind, type, (Location){0});
}

static bool is_foreign(const Expr *expr)
{
    return expr->type->kind == TYPE_FOREIGN;
}

Expr *expr_integer(int64_t value, Type *type)
{
    Expr *expr = leaf(EXPR_INTEGER, type);
    expr->integer = (uint64_t)value;
    return expr;
}

Expr *expr_int(int64_t value)
{
    return expr_integer(value, type_basic(value >= -INT_MAX && value <= INT_MAX ? TYPE_INT : TYPE_LONG));
}

Expr *expr_long(int64_t value)
{
    return expr_integer(value, type_basic(TYPE_LONG));
}

Expr *expr_string(const char *string)
{
    Expr *expr = leaf(EXPR_STRING, type_array_of(type_basic(TYPE_CHAR), (int64_t)strlen(string) + 1));
    expr->text = string;
    return expr;
}

Expr *expr_name(Symbol *symbol)
{
    Expr *expr = leaf(EXPR_NAME, symbol->type);
    expr->symbol = symbol;
    return expr;
}

static Expr *cast(Expr *expr, Type *type, bool is_implicit)
{
    Expr *converted = operation(EXPR_CAST, OP_NONE, type, expr, NULL);
    converted->is_implicit = is_implicit;
    return converted;
}

Expr *expr_decayed(Expr *expr)
{
    if (expr->type->kind == TYPE_ARRAY)
        return cast(expr, type_pointer_to(expr->type->base), true);
    if (expr->type->kind == TYPE_FUNCTION)
        return cast(expr, type_pointer_to(expr->type), true);
    return expr;
}

static Expr *converted(Expr *expr, Type *type, bool is_implicit)
{
    expr = expr_decayed(expr);
    type = type_unqualified(type);
    if (type->kind == TYPE_FOREIGN)
        return is_implicit ? expr : cast(expr, type, false);
    if (is_foreign(expr))
        return is_implicit && !type_is_scalar(type) ? expr : cast(expr, type, is_implicit);
    /* Pointers to arrays of different variable extents are compatible, but do not index alike. */
    bool is_same = expr->type->kind == type->kind && type_compatible(type_unqualified(expr->type), type) &&
                   (expr->type->base == type->base ||
                    (!type_is_variably_modified(type) && !type_is_variably_modified(expr->type)));
    return is_same ? expr : cast(expr, type, is_implicit);
}

Expr *expr_convert(Expr *expr, Type *type)
{
    return converted(expr, type, true);
}

Expr *expr_as_long(Expr *expr)
{
    return expr_convert(expr, type_basic(TYPE_LONG));
}

Expr *expr_cast(Expr *expr, Type *type)
{
    return converted(expr, type, false);
}

static Expr *promoted(Expr *expr)
{
    return type_is_integer(expr->type) ? expr_convert(expr, type_promoted(expr->type)) : expr_decayed(expr);
}

Expr *expr_unary(Operator op, Expr *operand)
{
    bool is_unary = operand->kind == EXPR_UNARY;
    if (op == OP_ADDRESS)
        return is_unary && operand->op == OP_DEREFERENCE
                   ? operand->left
                   : operation(EXPR_UNARY, op, type_pointer_to(operand->type), operand, NULL);
    if (op == OP_DEREFERENCE && is_unary && operand->op == OP_ADDRESS)
        return operand->left;
    if (operator_is_step(op))
        return operation(EXPR_UNARY, op, type_unqualified(operand->type), operand, NULL);
    if (op == OP_NOT)
        return operation(EXPR_UNARY, op, type_basic(TYPE_INT), expr_decayed(operand), NULL);
    operand = promoted(operand);
    bool takes_part = op == OP_DEREFERENCE || op == OP_REAL || op == OP_IMAGINARY;
    Type *type = takes_part && operand->type->base ? operand->type->base : type_unqualified(operand->type);
    return operation(EXPR_UNARY, op, type, operand, NULL);
}

static Type *pointer_operation_type(Operator op, const Expr *left, const Expr *right)
{
    if (operator_is_comparison(op))
        return type_basic(TYPE_INT);
    if (left->type->kind == TYPE_POINTER && right->type->kind == TYPE_POINTER)
        return type_basic(TYPE_LONG);
    return type_unqualified(left->type->kind == TYPE_POINTER ? left->type : right->type);
}

Expr *expr_binary(Operator op, Expr *left, Expr *right)
{
    left = expr_decayed(left);
    right = expr_decayed(right);
    if (op == OP_COMMA)
        return operation(EXPR_BINARY, op, right->type, left, right);
    if (op == OP_AND || op == OP_OR)
        return operation(EXPR_BINARY, op, type_basic(TYPE_INT), left, right);
    if (left->type->kind == TYPE_POINTER || right->type->kind == TYPE_POINTER)
        return operation(EXPR_BINARY, op, pointer_operation_type(op, left, right), left, right);
    if (is_foreign(left) || is_foreign(right))
        return operation(EXPR_BINARY, op, operator_is_comparison(op) ? type_basic(TYPE_INT) : type_auto(),
                         left, right);
    if (op == OP_SHIFT_LEFT || op == OP_SHIFT_RIGHT) {
        left = promoted(left);
        return operation(EXPR_BINARY, op, type_unqualified(left->type), left, promoted(right));
    }
    Type *common = type_common(left->type, right->type);
    return operation(EXPR_BINARY, op, operator_is_comparison(op) ? type_basic(TYPE_INT) : common,
                     expr_convert(left, common), expr_convert(right, common));
}

static Expr *folded_logic(Operator op, Expr *left, Expr *right)
{
    if (!left || !right)
        return left ? left : right;
    int64_t value = 0;
    if (constant_integer(left, &value))
        return (value != 0) == (op == OP_AND) ? right : expr_int(value != 0);
    if (constant_integer(right, &value))
        return (value != 0) == (op == OP_AND) ? left : expr_int(value != 0);
    return expr_binary(op, left, right);
}

Expr *expr_folded(Operator op, Expr *left, Expr *right)
{
    if (op == OP_AND || op == OP_OR)
        return folded_logic(op, left, right);
    Expr *whole = expr_binary(op, left, right);
    int64_t value = 0;
    if (type_is_integer(whole->type) && constant_integer(whole, &value))
        return expr_integer(value, whole->type);
    bool is_sum = op == OP_ADD || op == OP_SUBTRACT;
    bool is_product = op == OP_MULTIPLY || op == OP_DIVIDE;
    if (constant_integer(right, &value)) {
        if ((is_sum && value == 0) || (is_product && value == 1))
            return whole->left;
        if (op == OP_MULTIPLY && value == 0)
            return expr_integer(0, whole->type);
    }
    if (constant_integer(left, &value)) {
        if ((op == OP_ADD && value == 0) || (op == OP_MULTIPLY && value == 1))
            return whole->right;
        if (op == OP_MULTIPLY && value == 0)
            return expr_integer(0, whole->type);
    }
    return whole;
}

Expr *expr_assign(Expr *target, Expr *value)
{
    Type *type = type_unqualified(target->type);
    Expr *expr = operation(EXPR_ASSIGN, OP_NONE, type, target, expr_convert(value, type));
    expr->operand_type = type;
    return expr;
}

Expr *expr_update(Operator op, Expr *target, Expr *value)
{
    const Expr *computed = expr_binary(op, target, value);
    Expr *expr = operation(EXPR_ASSIGN, op, type_unqualified(target->type), target, computed->right);
    expr->operand_type = computed->type;
    return expr;
}

Expr *expr_conditional(Expr *condition, Expr *then, Expr *otherwise)
{
    then = expr_decayed(then);
    otherwise = expr_decayed(otherwise);
    Type *type = type_unqualified(otherwise->type->kind == TYPE_POINTER && then->type->kind != TYPE_POINTER
                                      ? otherwise->type
                                      : then->type);
    if (is_foreign(otherwise))
        type = type_auto();
    else if (type_is_arithmetic(then->type) && type_is_arithmetic(otherwise->type))
        type = type_common(then->type, otherwise->type);
    Expr *expr =
        operation(EXPR_CONDITIONAL, OP_NONE, type, expr_convert(then, type), expr_convert(otherwise, type));
    expr->condition = expr_decayed(condition);
    return expr;
}

Expr *expr_index(Expr *array, Expr *index)
{
    array = expr_decayed(array);
    return operation(EXPR_INDEX, OP_NONE, is_foreign(array) ? type_auto() : array->type->base, array, index);
}

Expr *expr_section(Expr *array, Expr *first, Expr *length)
{
    Expr *section = expr_new(EXPR_SECTION, array->type->base, array->location);
    section->left = array;
    section->right = first;
    section->length = length;
    return section;
}

Expr *expr_member(Expr *record, Member *member)
{
    unsigned inherited = record->type->qualifiers & (QUALIFIER_CONST | QUALIFIER_VOLATILE);
    Expr *expr = operation(EXPR_MEMBER, OP_NONE, type_qualified(member->type, inherited), record, NULL);
    expr->member = member;
    return expr;
}

Expr *expr_sizeof(Type *type)
{
    Expr *expr = leaf(EXPR_SIZEOF, type_basic(TYPE_UNSIGNED_LONG));
    expr->operand_type = type;
    return expr;
}

Expr *expr_call(Symbol *function, ExprList arguments)
{
    const Type *type = function->type;
    Expr *call = operation(EXPR_CALL, OP_NONE, type->base, expr_decayed(expr_name(function)), NULL);
    list_each (argument, arguments)
        list_add(&call->arguments, argument_index < type->parameters.count
                                       ? expr_convert(argument, type->parameters.items[argument_index])
                                       : promoted(argument));
    return call;
}

Type *type_auto(void)
{
    return type_foreign("auto", NO_EXPRS);
}

Expr *expr_foreign_member(Expr *object, const char *name, Type *type)
{
    Expr *expr = operation(EXPR_FOREIGN, OP_NONE, type ? type : type_auto(), object, NULL);
    expr->text = name;
    return expr;
}

Expr *expr_foreign(const char *name, Type *type)
{
    return expr_foreign_member(NULL, name, type);
}

Expr *expr_type(Type *type)
{
    return leaf(EXPR_TYPE, type);
}

Expr *expr_labelled(const char *label, int64_t value)
{
    Expr *expr = expr_int(value);
    expr->label = label;
    return expr;
}

Expr *expr_instantiate(Expr *name, ExprList template_arguments)
{
    name->template_arguments = template_arguments;
    return name;
}

Expr *expr_invoke(Expr *callee, Type *result, ExprList arguments)
{
    Expr *call = operation(EXPR_CALL, OP_NONE, result ? result : type_auto(), callee, NULL);
    call->arguments = arguments;
    return call;
}

Expr *expr_foreign_call(const char *name, Type *result, ExprList arguments)
{
    return expr_invoke(expr_foreign(name, NULL), result, arguments);
}

Expr *expr_intrinsic(Intrinsic intrinsic, Type *type)
{
    Expr *expr = expr_foreign(intrinsic_spelling(intrinsic), type);
    expr->intrinsic = intrinsic;
    return expr;
}

Expr *expr_intrinsic_call(Intrinsic intrinsic, Type *result, ExprList arguments)
{
    return expr_invoke(expr_intrinsic(intrinsic, NULL), result, arguments);
}

Expr *expr_method_call(Expr *object, const char *name, Type *result, ExprList arguments)
{
    return expr_invoke(expr_foreign_member(object, name, NULL), result, arguments);
}

Expr *expr_lambda(SymbolList parameters, Type *result, Stmt *body)
{
    Expr *expr = leaf(EXPR_LAMBDA, type_auto());
    expr->symbol = symbol_function("lambda", SPACE_DEVICE, result ? result : type_auto(), parameters, body);
    return expr;
}
