#include "transforms/program/pending.h"

#include "ast/library.h"
#include "ast/query.h"

bool type_can_be_pending(const Type *type)
{
    return (type->kind == TYPE_FLOAT || type->kind == TYPE_DOUBLE) && !type->alignment &&
           !(type->qualifiers & (QUALIFIER_VOLATILE | QUALIFIER_ATOMIC));
}

static bool is_arithmetic(Operator op)
{
    return op == OP_ADD || op == OP_SUBTRACT || op == OP_MULTIPLY || op == OP_DIVIDE;
}

static bool calls(const Expr *call, const char *name)
{
    const Symbol *callee = expr_callee(call);
    return callee && call->arguments.count == 1 && call->arguments.items[0]->type->kind == call->type->kind &&
           library_function_is(callee, call->type->kind == TYPE_FLOAT ? string_format("%sf", name) : name);
}

PendingOperation pending_operation(const Expr *expr)
{
    if (!expr->type || !type_can_be_pending(expr->type))
        return PENDING_NONE;
    if ((expr->kind == EXPR_BINARY && is_arithmetic(expr->op)) ||
        (expr->kind == EXPR_UNARY && expr->op == OP_NEGATE))
        return PENDING_ARITHMETIC;
    if (expr->kind == EXPR_CAST)
        return type_can_be_pending(expr->left->type) ? PENDING_CONVERSION : PENDING_NONE;
    return calls(expr, "sqrt") ? PENDING_ROOT : calls(expr, "fabs") ? PENDING_MAGNITUDE : PENDING_NONE;
}

void pending_operands(Expr *expr, Expr **slots[2])
{
    slots[0] = expr->kind == EXPR_CALL ? &expr->arguments.items[0] : &expr->left;
    slots[1] = expr->kind == EXPR_BINARY ? &expr->right : NULL;
}

bool assignment_keeps_pending(const Expr *assignment)
{
    return assignment->op == OP_NONE ||
           (is_arithmetic(assignment->op) && assignment->operand_type->kind == assignment->type->kind);
}

Symbol *callee_as_defined(const Expr *call)
{
    Symbol *callee = expr_callee(call);
    if (!callee || !callee->body || callee->parameters.count != call->arguments.count ||
        callee->type->base->kind != call->type->kind)
        return NULL;
    list_each (parameter, callee->parameters)
        if (parameter->type->kind != call->arguments.items[parameter_index]->type->kind)
            return NULL;
    return callee;
}
