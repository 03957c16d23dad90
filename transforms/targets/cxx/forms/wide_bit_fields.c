/* gcc computes with a bit-field that is wider than int in that very width; C++ in the declared type's.
 *
 *     unsigned long a : 40;  s.a + 1      ->      (s.a + 1) & 0xffffffffff
 *                            s.a / -2L    ->      (long)s.a / -2L
 *
 * Each result goes back to the type that the tree gave it, and its true width is remembered beside it. */
#include "ast/edit/build.h"
#include "ast/query.h"
#include "transforms/targets/cxx/support/lowering.h"

enum { INT_BITS = 32, LONG_BITS = 64 };

typedef struct {
    int bits;
    bool is_unsigned;
    bool is_special; /* it is not what the expression's type says */
} Width;

static bool is_long(const Type *type)
{
    return type_is_integer(type) && type_size(type) == sizeof(long);
}

static Width width_of(const Map *widths, const Expr *expr)
{
    const Width *known = map_get(widths, expr);
    if (known)
        return *known;
    if (expr->kind == EXPR_CAST && expr->is_implicit && type_is_integer(expr->left->type))
        return width_of(widths, expr->left);
    if (expr->kind == EXPR_BINARY && expr->op == OP_COMMA)
        return width_of(widths, expr->right);
    const Expr *object = expr_modified(expr) ? expr->left : expr;
    int bits = expr_is_bit_field(object) ? object->member->bit_width : 8 * (int)type_size(expr->type);
    return (Width){bits, type_is_unsigned(expr->type), bits > INT_BITS && bits < LONG_BITS};
}

static Expr *in_width(Expr *value, Width width, bool may_exceed)
{
    Type *type = type_basic(width.is_unsigned ? TYPE_UNSIGNED_LONG : TYPE_LONG);
    value = expr_cast(value, type);
    if (!may_exceed || !width.is_unsigned || width.bits == LONG_BITS)
        return value;
    Expr *mask = expr_integer((int64_t)((UINT64_C(1) << width.bits) - 1), type);
    mask->text = string_format("%#llxUL", (unsigned long long)mask->integer);
    return expr_binary(OP_BIT_AND, value, mask);
}

/* `right` is NULL if the left operand alone decides the width. */
static void lower_operation(Map *widths, Expr **slot, Expr **left, Expr **right)
{
    Expr *expr = *slot;
    if (!is_long((*left)->type) || (right && !is_long((*right)->type)))
        return;
    Width a = width_of(widths, *left);
    Width b = right ? width_of(widths, *right) : a;
    Width common = a.bits > b.bits || (a.bits == b.bits && a.is_unsigned) ? a : b;
    if (!a.is_special && !b.is_special)
        return;
    *left = in_width(*left, common, !a.is_unsigned);
    if (right)
        *right = in_width(*right, common, !b.is_unsigned);
    if (operator_is_comparison(expr->op))
        return;
    Type *declared = expr->type;
    expr->type = (*left)->type;
    bool may_exceed = expr->kind == EXPR_UNARY || expr->op == OP_ADD || expr->op == OP_SUBTRACT ||
                      expr->op == OP_MULTIPLY || expr->op == OP_SHIFT_LEFT;
    *slot = expr_convert(in_width(expr, common, may_exceed), declared);
    common.is_special = true;
    map_put(widths, *slot, arena_copy(&common, sizeof common));
}

static void lower_expr(Expr **slot, void *context)
{
    Map *widths = ((Lowering *)context)->state;
    Expr *expr = *slot;
    Precedence precedence = operator_precedence(expr->op);
    if (expr->kind == EXPR_BINARY && precedence > PRECEDENCE_AND) {
        lower_operation(widths, slot, &expr->left, precedence == PRECEDENCE_SHIFT ? NULL : &expr->right);
    } else if (expr->kind == EXPR_CONDITIONAL && expr->left) {
        lower_operation(widths, slot, &expr->left, &expr->right);
    } else if (expr->kind == EXPR_UNARY &&
               (expr->op == OP_NEGATE || expr->op == OP_COMPLEMENT || expr->op == OP_PLUS)) {
        lower_operation(widths, slot, &expr->left, NULL);
    } else if (expr->kind == EXPR_CAST && type_is_floating(expr->type) && is_long(expr->left->type)) {
        Width width = width_of(widths, expr->left);
        if (width.is_special)
            expr->left = in_width(expr->left, width, false);
    }
}

void lower_wide_bit_fields(Lowering *lowering)
{
    Map widths = {0};
    rewrite_unit(lowering, (Visitor){.after_expr = lower_expr}, &widths);
}
