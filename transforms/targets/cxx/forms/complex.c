/* Complex types are acc2cuda::complex<T> on both sides, since nvcc silently drops _Complex arithmetic from
 * device code. Its operators take two of one type, or one and a real of its part's type. */
#include "ast/edit/build.h"
#include "transforms/targets/cxx/support/lowering.h"

static bool is_complex(const Expr *expr)
{
    return expr && expr->type->kind == TYPE_COMPLEX;
}

static Expr *part_of(Expr *number, const char *name)
{
    Expr *part =
        expr_foreign_member(number, name, type_qualified(number->type->base, number->type->qualifiers));
    part->location = number->location;
    return part;
}

/* C does not give a real operand an imaginary zero, which would turn infinities into NaNs. */
static Expr *kept_real(Expr *operand)
{
    if (operand->kind != EXPR_CAST || !operand->is_implicit || !is_complex(operand) ||
        is_complex(operand->left) || operand->left->type->kind == TYPE_FOREIGN)
        return operand;
    return expr_convert(operand->left, operand->type->base);
}

static void lower_cast(Expr **slot)
{
    Expr *cast = *slot;
    if (is_complex(cast->left) && type_is_arithmetic(cast->type) && !is_complex(cast) &&
        cast->type->kind != TYPE_BOOL)
        cast->left = part_of(cast->left, "re");
}

static void lower_part(Expr **slot)
{
    Expr *expr = *slot;
    if (is_complex(expr->left))
        *slot = part_of(expr->left, expr->op == OP_REAL ? "re" : "im");
    else if (expr->op == OP_REAL)
        *slot = expr->left;
    else
        *slot = expr_binary(OP_COMMA, expr_forced_cast(expr->left, type_basic(TYPE_VOID)),
                            expr_cast(expr_int(0), expr->type));
}

static void lower_operands(Expr *operation)
{
    operation->left = kept_real(operation->left);
    if (is_complex(operation->left))
        operation->right = kept_real(operation->right);
    else if (!is_complex(operation->right))
        operation->left = expr_convert(operation->left, type_complex_of(operation->left->type));
}

static Expr *computed_in_common_type(const Expr *update, Expr *old, Expr *operand)
{
    Expr *value = expr_binary(update->op, old, operand);
    lower_operands(value);
    value = expr_convert(value, update->type);
    if (value->kind == EXPR_CAST)
        lower_cast(&value);
    return value;
}

/* `long double _Complex` alone is not returned as a struct of its parts would be. */
static bool is_returned_natively(const Type *type)
{
    return type->kind == TYPE_COMPLEX && type->base->kind == TYPE_LONG_DOUBLE;
}

static void lower_expr(Expr **slot, void *unused)
{
    (void)unused;
    Expr *expr = *slot;
    if (expr->kind == EXPR_CAST) {
        lower_cast(slot);
    } else if (expr->kind == EXPR_UNARY && (expr->op == OP_REAL || expr->op == OP_IMAGINARY)) {
        lower_part(slot);
    } else if (expr->kind == EXPR_BINARY && operator_precedence(expr->op) > PRECEDENCE_AND &&
               (is_complex(expr->left) || is_complex(expr->right))) {
        lower_operands(expr);
    } else if (expr->kind == EXPR_ASSIGN && expr->op != OP_NONE && expr->operand_type->kind == TYPE_COMPLEX &&
               expr->left->type->kind != TYPE_FOREIGN) {
        if (is_complex(expr->left) && expr->left->type->base->kind == expr->operand_type->base->kind)
            expr->right = kept_real(expr->right);
        else
            *slot = expand_update(expr, computed_in_common_type);
    } else if (expr->kind == EXPR_CALL && is_returned_natively(expr->type) &&
               expr->left->type->kind == TYPE_POINTER) {
        *slot = expr_foreign_call("acc2cuda::from_native", expr->type, EXPRS(expr));
    }
}

static void lower_return(Stmt **slot, void *context)
{
    const Lowering *lowering = context;
    Stmt *stmt = *slot;
    if (stmt->kind == STMT_RETURN && is_complex(stmt->value) &&
        is_returned_natively(lowering->function->type->base))
        stmt->value = expr_foreign_call("acc2cuda::to_native", NULL, EXPRS(stmt->value));
}

void lower_complex(Lowering *lowering)
{
    rewrite_unit(lowering, (Visitor){.after_expr = lower_expr, .after_stmt = lower_return}, NULL);
}
