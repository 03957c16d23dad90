/* An _Atomic object gets its plain type, and each access goes through acc2cuda/c_atomic.cuh.
 *
 *     n += 2; return n;      ->      acc2cuda::atomic_object(n) += 2; return
 * acc2cuda::atomic_object(n).load();
 */
#include "ast/edit/build.h"
#include "ast/query.h"
#include "transforms/targets/cxx/support/lowering.h"

static bool is_atomic_lvalue(const Expr *expr)
{
    bool is_lvalue = expr->kind == EXPR_NAME || expr->kind == EXPR_MEMBER || expr->kind == EXPR_INDEX ||
                     (expr->kind == EXPR_UNARY && expr->op == OP_DEREFERENCE);
    return is_lvalue && (expr->type->qualifiers & QUALIFIER_ATOMIC);
}

static void note_place(Expr *operand, void *places)
{
    if (is_atomic_lvalue(operand))
        map_put(places, operand, operand);
}

static bool enter_expr(Expr **slot, void *context)
{
    each_place_operand(*slot, note_place, ((Lowering *)context)->state);
    return true;
}

static Expr *atomic_object(Lowering *lowering, Expr *object)
{
    unit_include(lowering->unit, "acc2cuda/c_atomic.cuh");
    return expr_foreign_call("acc2cuda::atomic_object", NULL, EXPRS(object));
}

static void leave_expr(Expr **slot, void *context)
{

    Lowering *lowering = context;
    Expr *expr = *slot;
    if (expr_modified(expr) && is_atomic_lvalue(expr->left)) {
        if (expr->kind == EXPR_ASSIGN && expr->op == OP_NONE)
            expr->right = expr_forced_cast(expr->right, expr->type);
        expr->left = atomic_object(lowering, expr->left);
    } else if (is_atomic_lvalue(expr) && !map_get(lowering->state, expr)) {
        *slot =
            expr_method_call(atomic_object(lowering, expr), "load", type_unqualified(expr->type), NO_EXPRS);
    }
}

static bool enter_stmt(Stmt **slot, void *context)
{
    list_each (mention, (*slot)->mentions)
        note_place(mention, ((Lowering *)context)->state);
    return true;
}

void lower_atomic_objects(Lowering *lowering)
{
    Map places = {0};
    rewrite_unit(lowering, (Visitor){.stmt = enter_stmt, .expr = enter_expr, .after_expr = leave_expr},
                 &places);
}
