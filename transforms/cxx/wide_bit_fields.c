/* gcc computes with a bit-field that is wider than int in that very width; C++ in the declared type's.
 *
 *     unsigned long a : 40;  s.a + 1      ->      (s.a + 1) & 0xffffffffff
 */
#include "transforms/cxx/lowering.h"

enum { INT_BITS = 32, LONG_BITS = 64 };

typedef struct {
    int bits;
    bool is_unsigned;
} Width;

/* `widths` holds the results that were computed in an odd width. */
static Width width_of(const Map *widths, const Expr *expr)
{
    const Width *known = map_get(widths, expr);
    if (known)
        return *known;
    if (expr->kind == EXPR_CAST && expr->is_implicit && type_is_integer(expr->left->type))
        return width_of(widths, expr->left);
    const Expr *object = expr_modified(expr) ? expr->left : expr;
    bool is_bit_field = object->kind == EXPR_MEMBER && object->member->is_bit_field;
    return (Width){is_bit_field ? object->member->bit_width : (int)type_size(expr->type) * 8,
                   type_is_unsigned(expr->type)};
}

static Expr *masked(Expr *value, int bits)
{
    Expr *mask = expr_integer((int64_t)((UINT64_C(1) << bits) - 1), type_basic(TYPE_UNSIGNED_LONG));
    mask->text = string_format("%#llxUL", (unsigned long long)mask->integer);
    Type *type = value->type;
    return expr_convert(expr_binary(OP_BIT_AND, value, mask), type);
}

static void lower_operation(Expr **slot, void *context)
{
    Map *widths = ((Lowering *)context)->state;
    Expr *expr = *slot;
    bool is_binary = expr->kind == EXPR_BINARY && operator_precedence(expr->op) > PRECEDENCE_AND;
    bool is_unary = expr->kind == EXPR_UNARY &&
                    (expr->op == OP_NEGATE || expr->op == OP_COMPLEMENT || expr->op == OP_PLUS);
    if ((!is_binary && !is_unary) || !type_is_integer(expr->left->type) ||
        type_size(expr->left->type) * 8 != LONG_BITS || (is_binary && !type_is_integer(expr->right->type)))
        return;
    Width left = width_of(widths, expr->left);
    Width right =
        is_binary && operator_precedence(expr->op) != PRECEDENCE_SHIFT ? width_of(widths, expr->right) : left;
    Width common = left.bits > right.bits || (left.bits == right.bits && left.is_unsigned) ? left : right;
    if (common.bits <= INT_BITS || common.bits >= LONG_BITS)
        return;
    if (common.is_unsigned && !left.is_unsigned)
        expr->left = masked(expr->left, common.bits);
    if (common.is_unsigned && !right.is_unsigned)
        expr->right = masked(expr->right, common.bits);
    if (operator_is_comparison(expr->op))
        return;
    bool can_overflow = is_unary || expr->op == OP_ADD || expr->op == OP_SUBTRACT ||
                        expr->op == OP_MULTIPLY || expr->op == OP_SHIFT_LEFT;
    if (common.is_unsigned && can_overflow)
        *slot = masked(expr, common.bits);
    map_put(widths, *slot, arena_copy(&common, sizeof common));
}

void lower_wide_bit_fields(Lowering *lowering)
{
    Map widths = {0};
    rewrite_unit(lowering, (Visitor){.after_expr = lower_operation}, &widths);
}
