/* Unary, binary, conditional and assignment operators (C17 6.5.3 to 6.5.17). */
#include "parser/c/expressions.h"

#include "ast/inspect/spell.h"
#include "ast/query.h"
#include "parser/c/declarations.h"

static Expr *operation(ExprKind kind, Operator op, Type *type, Expr *left, Expr *right, Location location)
{
    Expr *expr = expr_new(kind, type, location);
    expr->op = op;
    expr->left = left;
    expr->right = right;
    return expr;
}

static bool is_pointer(const Expr *expr)
{
    return expr->type->kind == TYPE_POINTER;
}

/* GNU C steps over void and functions by bytes. */
static bool can_step(const Type *pointer)
{
    return type_is_complete(pointer->base) || pointer->base->kind == TYPE_VOID ||
           pointer->base->kind == TYPE_FUNCTION;
}

static bool check_modifiable(Parser *parser, const Expr *target, Location location)
{
    Type *type = target->type;
    if (!is_lvalue(target) || type->kind == TYPE_FUNCTION)
        fault(parser, location, "only a variable, an element or a member can be changed, and this is none");
    else if (type->kind == TYPE_ARRAY)
        fault(parser, location, "'%s' is an array, and cannot be assigned as a whole", expr_spelling(target));
    else if (type_is_const(type) || (type_is_record(type) && has_const_member(parser, type->tag)))
        fault(parser, location, "'%s' is read-only", expr_spelling(target));
    else if (!type_is_complete(type))
        fault(parser, location, "'%s' has the incomplete type '%s'", expr_spelling(target),
              type_spelling(type));
    else
        return true;
    return false;
}

/* ---- Unary operators */

static Expr *check_address(Parser *parser, Expr *operand, Location location)
{
    if (!is_lvalue(operand) && operand->type->kind != TYPE_FUNCTION)
        return fault(parser, location, "'&' needs a variable, an element, a member or a function");
    if (bit_field_of(operand))
        return fault(parser, location, "a bit-field has no address");
    return operation(EXPR_UNARY, OP_ADDRESS, type_pointer_to(operand->type), operand, NULL, location);
}

/* Converts the operand; NULL if the operator does not take it. */
static Type *unary_type(Operator op, Expr **operand)
{
    *operand = decayed(*operand);
    Type *type = (*operand)->type;
    bool is_vector = type->kind == TYPE_VECTOR;
    if (op == OP_DEREFERENCE)
        return type->kind == TYPE_POINTER ? type->base : NULL;
    if (op == OP_NOT)
        return type_is_scalar(type) || type->kind == TYPE_FOREIGN ? type_basic(TYPE_INT) : NULL;
    if (op == OP_REAL || op == OP_IMAGINARY)
        return type->kind == TYPE_COMPLEX ? type_qualified(type->base, type->qualifiers) : NULL;
    if (operator_is_step(op))
        return type_is_arithmetic(type) || is_vector || (is_pointer(*operand) && can_step(type))
                   ? type_unqualified(type)
                   : NULL;
    if ((!type_is_arithmetic(type) && !is_vector) ||
        (op == OP_COMPLEMENT && type_is_floating(is_vector ? type->base : type)))
        return NULL;
    *operand = promoted(*operand);
    return type_unqualified((*operand)->type);
}

Expr *check_unary(Parser *parser, Operator op, Expr *operand, Location location)
{
    if (is_faulty(operand) || (operator_is_step(op) && !check_modifiable(parser, operand, location)))
        return faulty_expr(location);
    if (op == OP_ADDRESS)
        return check_address(parser, operand, location);
    if ((op == OP_REAL || op == OP_IMAGINARY) &&
        (type_is_integer(operand->type) || type_is_floating(operand->type))) {
        Expr *zero = converted(integer_at(0, TYPE_INT, location), operand->type);
        return op == OP_REAL ? operand : check_binary(parser, OP_COMMA, operand, zero, location);
    }
    Type *type = unary_type(op, &operand);
    if (!type)
        return fault(parser, location, "'%s' cannot be applied to '%s'", operator_spelling(op),
                     type_spelling(operand->type));
    return operation(EXPR_UNARY, op, type, operand, NULL, location);
}

/* ---- Binary operators. Each of these converts the operands and gives the result's type, or NULL. */

static bool needs_integers(Operator op)
{
    return op == OP_REMAINDER || op == OP_BIT_AND || op == OP_BIT_OR || op == OP_BIT_XOR ||
           op == OP_SHIFT_LEFT || op == OP_SHIFT_RIGHT;
}

static Type *arithmetic_type(Operator op, Expr **left, Expr **right)
{
    if (needs_integers(op) && (!type_is_integer((*left)->type) || !type_is_integer((*right)->type)))
        return NULL;
    if (op == OP_SHIFT_LEFT || op == OP_SHIFT_RIGHT) {
        *left = promoted(*left);
        *right = promoted(*right);
        return type_unqualified((*left)->type);
    }
    Type *common = type_common(operand_type(*left), operand_type(*right));
    if (common->kind == TYPE_COMPLEX && operator_precedence(op) == PRECEDENCE_RELATION)
        return NULL;
    *left = converted(*left, common);
    *right = converted(*right, common);
    return operator_is_comparison(op) ? type_basic(TYPE_INT) : common;
}

static Type *vector_type(Operator op, Expr **left, Expr **right)
{
    Type *vector = type_unqualified((*left)->type->kind == TYPE_VECTOR ? (*left)->type : (*right)->type);
    Expr **other = (*left)->type->kind == TYPE_VECTOR ? right : left;
    const Type *type = (*other)->type;
    if (needs_integers(op) && !type_is_integer(vector->base))
        return NULL;
    if (type_is_integer(type) || type_is_floating(type))
        *other = converted(*other, vector->base);
    else if (type->kind != TYPE_FOREIGN && (type->kind != TYPE_VECTOR || type->length != vector->length ||
                                            type_size(type) != type_size(vector)))
        return NULL;
    if (!operator_is_comparison(op))
        return vector;
    return vector_of(integer_of_size(type_size(vector->base), false), vector->length);
}

/* The type that two pointers meet in (6.5.15p6); void * when they have nothing in common. */
static Type *common_pointer(const Expr *a, const Expr *b)
{
    if (!is_pointer(b) || is_null_pointer(b))
        return type_unqualified(is_pointer(a) ? a->type : b->type);
    if (!is_pointer(a) || is_null_pointer(a))
        return type_unqualified(b->type);
    Type *left = type_unqualified(a->type->base);
    Type *right = type_unqualified(b->type->base);
    Type *base = type_compatible(left, right) ? composite_type(left, right) : type_basic(TYPE_VOID);
    return type_pointer_to(
        type_qualified(base, type_qualifiers(a->type->base) | type_qualifiers(b->type->base)));
}

static Type *pointer_type(Operator op, Expr **left, Expr **right)
{
    Expr **pointer = is_pointer(*left) ? left : right;
    Expr **other = pointer == left ? right : left;
    if (!is_pointer(*other) && !type_is_integer((*other)->type))
        return NULL;
    if (operator_is_comparison(op)) {
        Type *common = common_pointer(*left, *right);
        *left = converted(*left, common);
        *right = converted(*right, common);
        return type_basic(TYPE_INT);
    }
    if (!can_step((*pointer)->type))
        return NULL;
    if (is_pointer(*other)) {
        bool agree =
            type_compatible(type_unqualified((*left)->type->base), type_unqualified((*right)->type->base));
        return op == OP_SUBTRACT && agree ? type_basic(TYPE_LONG) : NULL;
    }
    *other = promoted(*other);
    return op == OP_ADD || (op == OP_SUBTRACT && pointer == left) ? type_unqualified((*pointer)->type) : NULL;
}

static Type *binary_type(Operator op, Expr **left, Expr **right)
{
    Type *a = (*left)->type;
    Type *b = (*right)->type;
    if (op == OP_COMMA)
        return type_unqualified(b);
    if (a->kind == TYPE_VECTOR || b->kind == TYPE_VECTOR)
        return op == OP_AND || op == OP_OR ? NULL : vector_type(op, left, right);
    if (a->kind == TYPE_FOREIGN || b->kind == TYPE_FOREIGN)
        return a->kind == TYPE_FOREIGN ? a : b;
    if (!type_is_scalar(a) || !type_is_scalar(b))
        return NULL;
    if (op == OP_AND || op == OP_OR)
        return type_basic(TYPE_INT);
    return is_pointer(*left) || is_pointer(*right) ? pointer_type(op, left, right)
                                                   : arithmetic_type(op, left, right);
}

static Expr *refuse_operands(Parser *parser, const char *spelling, const Type *a, const Type *b,
                             Location location)
{
    return fault(parser, location, "'%s' cannot be applied to '%s' and '%s'", spelling, type_spelling(a),
                 type_spelling(b));
}

Expr *check_binary(Parser *parser, Operator op, Expr *left, Expr *right, Location location)
{
    if (is_faulty(left) || is_faulty(right))
        return faulty_expr(location);
    Expr *a = decayed(left);
    Expr *b = decayed(right);
    Type *type = binary_type(op, &a, &b);
    return type ? operation(EXPR_BINARY, op, type, a, b, location)
                : refuse_operands(parser, operator_spelling(op), left->type, right->type, location);
}

Expr *check_assignment(Parser *parser, Operator op, Expr *target, Expr *value, Location location)
{
    if (is_faulty(target) || is_faulty(value) || !check_modifiable(parser, target, location))
        return faulty_expr(location);
    Type *type = type_unqualified(target->type);
    Expr *assignment = operation(EXPR_ASSIGN, op, type, target, decayed(value), location);
    assignment->operand_type = type;
    if (op == OP_NONE) {
        assignment->right = converted_by_assignment(parser, value, type, "this assignment");
        return is_faulty(assignment->right) ? assignment->right : assignment;
    }
    Expr *read = target;
    Type *computed = binary_type(op, &read, &assignment->right);
    if (!computed || is_pointer(assignment->right) ||
        (computed->kind == TYPE_VECTOR) != (type->kind == TYPE_VECTOR))
        return refuse_operands(parser, string_format("%s=", operator_spelling(op)), type, value->type,
                               location);
    assignment->operand_type = computed;
    return assignment;
}

static Type *conditional_type(const Expr *a, const Expr *b)
{
    if (type_is_arithmetic(a->type) && type_is_arithmetic(b->type))
        return type_common(operand_type(a), operand_type(b));
    if (a->type->kind == TYPE_VOID || b->type->kind == TYPE_VOID)
        return type_basic(TYPE_VOID);
    if ((is_pointer(a) && (is_pointer(b) || type_is_integer(b->type))) ||
        (is_pointer(b) && type_is_integer(a->type)))
        return common_pointer(a, b);
    if (a->type->kind == TYPE_FOREIGN || b->type->kind == TYPE_FOREIGN)
        return a->type->kind == TYPE_FOREIGN ? a->type : b->type;
    return type_compatible(type_unqualified(a->type), type_unqualified(b->type)) ? type_unqualified(a->type)
                                                                                 : NULL;
}

Expr *check_conditional(Parser *parser, Expr *condition, Expr *then, Expr *otherwise, Location location)
{
    condition = check_condition(parser, condition);
    Expr *chosen = then ? decayed(then) : condition;
    otherwise = decayed(otherwise);
    if (is_faulty(condition) || is_faulty(chosen) || is_faulty(otherwise))
        return faulty_expr(location);
    Type *type = conditional_type(chosen, otherwise);
    if (!type)
        return refuse_operands(parser, "?:", chosen->type, otherwise->type, location);
    Expr *expr = operation(EXPR_CONDITIONAL, OP_NONE, type, then ? converted(chosen, type) : NULL,
                           converted(otherwise, type), location);
    expr->condition = then ? condition : converted(condition, type);
    return expr;
}
