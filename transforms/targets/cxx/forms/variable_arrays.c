/* A variable-length array becomes its elements in a row, and a pointer to one points to the first of them.
 *
 *     double (*a)[m];  a[i][j]      ->      double *a;  a[i * m + j]
 *
 * This pass scales the arithmetic; lower_types then changes the types. An expression that designates such an
 * array is replaced by its address. */
#include "ast/edit/build.h"
#include "ast/query.h"
#include "transforms/targets/cxx/support/lowering.h"

static bool points_to_variable_array(const Expr *expr)
{
    return expr->type->kind == TYPE_POINTER && type_has_variable_size(expr->type->base);
}

static Type *flat_element(Type *type)
{
    while (type_has_variable_size(type))
        type = type->base;
    return type;
}

/* `count` arrays of this type, in flat elements. NULL counts as one. */
static Expr *scaled(Expr *count, const Type *type)
{
    for (; type_has_variable_size(type); type = type->base) {
        Expr *length =
            type->extent ? expr_name(type->extent) : expr_integer(type->length, type_basic(TYPE_LONG));
        count = count ? expr_binary(OP_MULTIPLY, count, length) : length;
    }
    return count;
}

static Expr *retyped(Expr *pointer, Type *type)
{
    Expr *cast = expr_forced_cast(pointer, type);
    cast->is_implicit = true;
    return cast;
}

/* If `*pointer` is a row's address p + n, makes it p and returns n + index; else returns the index. */
static Expr *take_offset(Expr **pointer, Expr *index)
{
    Expr *sum = *pointer;
    while (sum->kind == EXPR_CAST && sum->is_implicit && points_to_variable_array(sum->left))
        sum = sum->left;
    if (sum == *pointer || sum->kind != EXPR_BINARY || sum->op != OP_ADD ||
        sum->left->type->kind != TYPE_POINTER)
        return index;
    *pointer = retyped(sum->left, (*pointer)->type);
    return expr_binary(OP_ADD, sum->right, index);
}

static void lower_index(Expr **slot)
{
    Expr *expr = *slot;
    if (expr->left->type->kind != TYPE_POINTER)
        return;
    if (!type_has_variable_size(expr->type)) {
        expr->right = take_offset(&expr->left, expr->right);
        return;
    }
    Expr *offset = take_offset(&expr->left, scaled(expr_as_long(expr->right), expr->type));
    *slot = expr_binary(OP_ADD, expr->left, offset);
}

static void lower_arithmetic(Expr **slot)
{
    Expr *expr = *slot;
    bool on_left = points_to_variable_array(expr->left);
    if (on_left && expr->right->type->kind == TYPE_POINTER)
        *slot = expr_binary(OP_DIVIDE, expr, scaled(NULL, expr->left->type->base));
    else if (on_left)
        expr->right = scaled(expr_as_long(expr->right), expr->left->type->base);
    else if (points_to_variable_array(expr->right))
        expr->left = scaled(expr_as_long(expr->left), expr->right->type->base);
}

static void lower_step(Expr **slot)
{
    const Expr *step = *slot;
    const Type *row = step->left->type->base;
    bool goes_up = step->op == OP_PRE_INCREMENT || step->op == OP_POST_INCREMENT;
    *slot = expr_update(goes_up ? OP_ADD : OP_SUBTRACT, step->left, scaled(NULL, row));
    if (operator_precedence(step->op) == PRECEDENCE_POSTFIX)
        *slot = expr_binary(goes_up ? OP_SUBTRACT : OP_ADD, *slot, scaled(NULL, row));
}

static void lower_sizeof(Expr **slot)
{
    const Expr *expr = *slot;
    Expr *size = expr_binary(OP_MULTIPLY, scaled(NULL, expr->operand_type),
                             expr_sizeof(flat_element(expr->operand_type)));
    if (expr->left && has_effects(expr->left))
        size = expr_binary(OP_COMMA, expr_forced_cast(expr->left, type_basic(TYPE_VOID)), size);
    *slot = size;
}

static bool enter_expr(Expr **slot, void *unused)
{
    (void)unused;
    Expr *expr = *slot;
    if (expr->kind == EXPR_UNARY && expr->op == OP_ADDRESS && type_has_variable_size(expr->left->type))
        *slot = retyped(expr->left, expr->type);
    return true;
}

static void leave_expr(Expr **slot, void *unused)
{
    (void)unused;
    Expr *expr = *slot;
    bool is_array = type_has_variable_size(expr->type);
    if (expr->kind == EXPR_INDEX)
        lower_index(slot);
    else if (is_array && expr->kind == EXPR_NAME)
        *slot = retyped(expr, type_pointer_to(expr->type));
    else if (is_array && expr->kind == EXPR_UNARY && expr->op == OP_DEREFERENCE)
        *slot = expr->left;
    else if (expr->op == OP_ADD || expr->op == OP_SUBTRACT)
        lower_arithmetic(slot);
    else if (operator_is_step(expr->op) && points_to_variable_array(expr->left))
        lower_step(slot);
    else if (expr->kind == EXPR_SIZEOF && type_has_variable_size(expr->operand_type))
        lower_sizeof(slot);
}

/* g++ has such arrays, of one rank. Those of device code have become buffers by now. */
static void lower_object(Stmt **slot, void *unused)
{
    (void)unused;
    Stmt *stmt = *slot;
    list_each (mention, stmt->mentions)
        stmt->mentions.items[mention_index] = expr_unconverted(mention);
    if (stmt->kind != STMT_DECLARATION || !type_has_variable_size(stmt->symbol->type))
        return;
    Symbol *array = stmt->symbol;
    Type *element = flat_element(array->type);
    Expr *count = scaled(NULL, array->type);
    if (count->kind == EXPR_NAME)
        return;
    Symbol *extent = symbol_variable(string_format("%s_count", array->name), type_basic(TYPE_LONG));
    array->type = type_variable_array_of(element, extent);
    replace_stmt(slot, stmt_sequence(STMTS(stmt_define(extent, count), stmt)));
}

void lower_variable_arrays(Lowering *lowering)
{
    rewrite_unit(lowering,
                 (Visitor){.expr = enter_expr, .after_expr = leave_expr, .after_stmt = lower_object}, NULL);
}
