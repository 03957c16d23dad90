/* Operations that C allows and C++ does not: stepping a _Bool, arithmetic on pointers to void and to
 * functions, and conditionals with one void arm. Also the one order of evaluation that C++17 changed. */
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/library.h"
#include "ast/query.h"
#include "transforms/targets/cxx/support/lowering.h"

static bool is_unsized_pointer(const Expr *expr)
{
    const Type *type = expr->type;
    return type->kind == TYPE_POINTER && (type->base->kind == TYPE_VOID || type->base->kind == TYPE_FUNCTION);
}

static Expr *as_bytes(Expr *operand)
{
    return operand->type->kind == TYPE_POINTER ? expr_cast(operand, type_pointer_to(type_basic(TYPE_CHAR)))
                                               : operand;
}

static Expr *in_bytes(const Expr *operation, Expr *left, Expr *right)
{
    return expr_convert(expr_binary(operation->op, as_bytes(left), as_bytes(right)), operation->type);
}

static Expr *step_as_update(const Expr *step, Expr *target)
{
    bool goes_up = step->op == OP_PRE_INCREMENT || step->op == OP_POST_INCREMENT;
    Expr *update = expr_update(goes_up ? OP_ADD : OP_SUBTRACT, target, expr_int(1));
    return is_unsized_pointer(target) ? expand_update(update, in_bytes) : update;
}

static Expr *lowered_step(const Expr *step, bool is_value_used)
{
    if (!is_value_used || operator_precedence(step->op) == PRECEDENCE_PREFIX)
        return step_as_update(step, step->left);
    StmtList before = {0};
    Expr *target = stable_lvalue(step->left, &before);
    Symbol *old = symbol_variable("old", step->type);
    list_add(&before, stmt_define(old, expr_copy(target)));
    list_add(&before, stmt_expression(step_as_update(step, target)));
    return expr_after(before, expr_name(old));
}

static bool is_forbidden_step(const Expr *expr)
{
    if (expr->kind != EXPR_UNARY || !operator_is_step(expr->op))
        return false;
    TypeKind kind = expr->left->type->kind;
    return kind == TYPE_BOOL || kind == TYPE_COMPLEX || is_unsized_pointer(expr->left);
}

static bool is_users_call(Expr *expr, void *unused)
{
    (void)unused;
    const Symbol *callee = expr_callee(expr);
    return callee && !library_is_pure(callee) && !has_attribute(callee->attributes, "const");
}

/* Whether it makes a call, or changes what one could see. */
static bool meets_calls(Expr *expr, void *unused)
{
    const Expr *changed = expr_modified(expr);
    if (!changed)
        return is_users_call(expr, unused);
    return changed->kind != EXPR_NAME || changed->symbol->linkage != LINKAGE_NONE ||
           changed->symbol->storage != STORAGE_AUTOMATIC;
}

/* In a[f()] = g(h()), C leaves the order open. gcc calls h, f, g, and C++ would call h, g, f. */
static Expr *in_order_of_gcc(Expr *assignment)
{
    StmtList before = {0};
    ExprList arguments = assignment->right->arguments;
    for (int i = arguments.count - 1; i >= 0; i--)
        arguments.items[i] = stable_value(arguments.items[i], &before);
    assignment->left = stable_lvalue(assignment->left, &before);
    return expr_after(before, assignment);
}

static bool is_void_object(const Expr *expr)
{
    return expr->type->kind == TYPE_VOID &&
           (expr->kind == EXPR_INDEX || (expr->kind == EXPR_UNARY && expr->op == OP_DEREFERENCE));
}

static Expr *address_of_void(Expr *object)
{
    if (object->kind != EXPR_INDEX)
        return object->left;
    return expr_binary(OP_ADD, object->left, object->right);
}

static bool enter_expr(Expr **slot, void *unused)
{
    (void)unused;
    Expr *expr = *slot;
    if (expr->kind == EXPR_UNARY && expr->op == OP_ADDRESS && is_void_object(expr->left))
        *slot = expr_forced_cast(address_of_void(expr->left), expr->type);
    else if (is_void_object(expr))
        *slot = expr_forced_cast(address_of_void(expr), expr->type);
    return true;
}

static void leave_expr(Expr **slot, void *unused)
{
    (void)unused;
    Expr *expr = *slot;
    bool is_sum = expr->op == OP_ADD || expr->op == OP_SUBTRACT;
    if (is_forbidden_step(expr)) {
        *slot = lowered_step(expr, true);
    } else if (is_sum && (is_unsized_pointer(expr->left) || is_unsized_pointer(expr->right))) {
        *slot = expr->kind == EXPR_ASSIGN ? expand_update(expr, in_bytes)
                                          : in_bytes(expr, expr->left, expr->right);
    } else if (expr->kind == EXPR_ASSIGN && expr->op == OP_NONE && is_users_call(expr->right, NULL) &&
               expr_any(expr->left, meets_calls, NULL)) {
        *slot = in_order_of_gcc(expr);
    } else if (expr->kind == EXPR_CONDITIONAL && expr->type->kind == TYPE_VOID && expr->left) {
        expr->left = expr_cast(expr->left, expr->type);
        expr->right = expr_cast(expr->right, expr->type);
    }
}

/* A statement that only steps needs no old value. The last one of a statement expression may. */
static bool enter_stmt(Stmt **slot, void *unused)
{
    (void)unused;
    list_each (stmt, (*slot)->statements)
        if (stmt_index + 1 < (*slot)->statements.count && stmt->kind == STMT_EXPRESSION &&
            is_forbidden_step(stmt->value))
            stmt->value = lowered_step(stmt->value, false);
    return true;
}

void lower_operators(Lowering *lowering)
{
    rewrite_unit(lowering, (Visitor){.stmt = enter_stmt, .expr = enter_expr, .after_expr = leave_expr}, NULL);
}
