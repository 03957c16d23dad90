/* Lists the operations that always give a value. */
#include "transforms/analysis/values/traps.h"

#include "ast/constant.h"
#include "ast/library.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/syntax/lvalues.h"

/* Division by -1 traps too, on the most negative value. */
static bool is_safe_arithmetic(const Expr *expr)
{
    int64_t divisor = 0;
    return (expr->op != OP_DIVIDE && expr->op != OP_REMAINDER) || !type_is_integer(expr->type) ||
           (constant_integer(expr->right, &divisor) && divisor != 0 &&
            (divisor != -1 || type_is_unsigned(expr->type)));
}

static bool is_within_array(const Expr *element)
{
    const Expr *array = expr_decayed_array(element->left);
    int64_t index = 0;
    return array && !array->type->extent && constant_integer(element->right, &index) && index >= 0 &&
           index < array->type->length;
}

static bool is_safe(const Expr *expr, bool trusts_loads)
{
    switch (expr->kind) {
    case EXPR_INTEGER:
    case EXPR_FLOATING:
    case EXPR_STRING:
    case EXPR_NAME:
    case EXPR_CONDITIONAL:
    case EXPR_CAST:
    case EXPR_MEMBER:
    case EXPR_SIZEOF:
    case EXPR_COMPOUND_LITERAL:
    case EXPR_FOREIGN:
    case EXPR_TYPE:
        return true;
    case EXPR_UNARY:
        return expr->op != OP_DEREFERENCE || trusts_loads;
    case EXPR_BINARY:
        return is_safe_arithmetic(expr);
    case EXPR_INDEX:
        return trusts_loads || is_within_array(expr);
    case EXPR_CALL:
        return expr->left->kind == EXPR_FOREIGN || library_is_pure(expr_callee(expr));
    case EXPR_ASSIGN:
    case EXPR_STATEMENT:
    case EXPR_VA_ARG:
    case EXPR_LABEL_ADDRESS:
    case EXPR_SECTION:
    case EXPR_LAMBDA:
        break;
    }
    return false;
}

static bool is_unsafe(Expr *expr, void *trusts_loads)
{
    return !is_safe(expr, *(bool *)trusts_loads);
}

bool expr_may_trap(Expr *expr)
{
    return expr_any(expr, is_unsafe, &(bool){false});
}

bool expr_may_trap_apart_from_loads(Expr *expr)
{
    return expr_any(expr, is_unsafe, &(bool){true});
}
