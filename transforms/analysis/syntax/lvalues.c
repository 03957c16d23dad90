#include "transforms/analysis/syntax/lvalues.h"

Expr *expr_decayed_array(const Expr *expr)
{
    return expr->kind == EXPR_CAST && expr->left->type->kind == TYPE_ARRAY && expr->type->kind == TYPE_POINTER
               ? expr->left
               : NULL;
}

Expr *lvalue_container(const Expr *expr)
{
    if (expr->kind == EXPR_MEMBER ||
        (expr->kind == EXPR_UNARY && (expr->op == OP_REAL || expr->op == OP_IMAGINARY)))
        return expr->left;
    if (!expr_is_indirection(expr))
        return NULL;
    return expr->left->type->kind == TYPE_VECTOR ? expr->left : expr_decayed_array(expr->left);
}

Symbol *lvalue_variable(const Expr *lvalue)
{
    while (lvalue && lvalue->kind != EXPR_NAME)
        lvalue = lvalue_container(lvalue);
    return lvalue && lvalue->symbol->kind == SYMBOL_VARIABLE ? lvalue->symbol : NULL;
}

bool type_holds_pointer(Type *type)
{
    type = type_element(type);
    if (!type_is_record(type))
        return type->kind == TYPE_POINTER;
    list_each (member, type->tag->members)
        if (type_holds_pointer(member->type))
            return true;
    return false;
}

bool expr_is_indirection(const Expr *expr)
{
    return expr->kind == EXPR_INDEX || (expr->kind == EXPR_UNARY && expr->op == OP_DEREFERENCE);
}
