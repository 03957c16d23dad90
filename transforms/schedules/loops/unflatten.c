/*     for (at = 0; at < n * m; at++) {          for (row = 0; row < n; row++)
 *         int i = at / m, j = at % m;     ->        for (column = 0; column < m; column++) {
 *         ...                                           int at = row * m + column, i = row, j = column; ...
 *
 * The subscripts become affine, which the other schedules need, and no thread divides. The launcher checks
 * that the rows are whole, and long enough to be worth an axis of their own. */
#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/inspect/spell.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/syntax/loop_plans.h"
#include "transforms/analysis/values/conditions.h"
#include "transforms/analysis/values/traps.h"
#include "transforms/schedules/band/estimate.h"

enum { SHORTEST_ROW = 64 };

typedef struct {
    const Kernel *kernel;
    const Symbol *index;
    Expr *length; /* of a row */
    Symbol *row, *column;
    Expr *condition;
} Rows;

static bool divides(Expr *expr, void *unused)
{
    (void)unused;
    return expr->kind == EXPR_BINARY && (expr->op == OP_DIVIDE || expr->op == OP_REMAINDER);
}

/* What this node divides the index by; else NULL. */
static Expr *divisor_of_index(const Rows *rows, Expr *expr)
{
    return divides(expr, NULL) && type_is_integer(expr->type) && expr_variable(expr->left) == rows->index
               ? expr_unconverted(expr->right)
               : NULL;
}

static bool is_same_value(const Expr *a, const Expr *b)
{
    return expr_equal(expr_unconverted(a), expr_unconverted(b));
}

/* x for x * length; else NULL. */
static Expr *other_factor(const Expr *product, const Expr *length)
{
    product = expr_unconverted(product);
    if (product->kind != EXPR_BINARY || product->op != OP_MULTIPLY)
        return NULL;
    if (is_same_value(product->right, length))
        return product->left;
    return is_same_value(product->left, length) ? product->right : NULL;
}

/* Of nx and nx * ny, takes nx: the loop over the rows is then split in its turn. */
static bool consider_divisor(Expr *expr, void *context)
{
    Rows *rows = context;
    Expr *divisor = divisor_of_index(rows, expr);
    int64_t value;
    if (!divisor || !kernel_host_can_evaluate(rows->kernel, divisor) || expr_any(divisor, divides, NULL) ||
        (constant_integer(divisor, &value) && value < SHORTEST_ROW))
        return false;
    if (!rows->length || other_factor(rows->length, divisor))
        rows->length = expr_copy(divisor);
    return false;
}

/* Whether index / (length * factor) is row / factor, if need be by a check that the product has not wrapped.
 */
static bool divides_in_turn(Rows *rows, const Expr *quotient, const Expr *factor)
{
    if (!type_is_unsigned(quotient->type) && !type_is_unsigned(factor->type))
        return true;
    if (!kernel_host_can_evaluate(rows->kernel, quotient->right) || expr_may_trap(quotient->right))
        return false;
    Expr *times =
        expr_binary(OP_DIVIDE, expr_cast(expr_copy(expr_unconverted(quotient->right)), quotient->type),
                    expr_copy(rows->length));
    rows->condition = condition_and(rows->condition, expr_folded(OP_EQUAL, times, expr_copy(factor)));
    return true;
}

static bool replace_division(Expr **slot, void *context)
{
    Rows *rows = context;
    Expr *expr = *slot;
    Expr *divisor = divisor_of_index(rows, expr);
    Expr *factor = divisor ? other_factor(divisor, rows->length) : NULL;
    if (divisor && is_same_value(divisor, rows->length))
        *slot = expr_convert(expr_name(expr->op == OP_DIVIDE ? rows->row : rows->column), expr->type);
    else if (factor && expr->op == OP_DIVIDE && divides_in_turn(rows, expr, factor))
        *slot = expr_convert(expr_binary(OP_DIVIDE, expr_name(rows->row), factor), expr->type);
    return *slot == expr;
}

static Stmt *counting_loop(const Stmt *original, Symbol *counter, Expr *count, Stmt *body)
{
    Stmt *loop = stmt_for(stmt_define(counter, expr_int(0)), expr_binary(OP_LESS, expr_name(counter), count),
                          expr_unary(OP_POST_INCREMENT, expr_name(counter)), body);
    loop->location = original->location;
    loop->plan = arena_copy(original->plan, sizeof *loop->plan);
    loop->plan->reductions = (ReductionList){0};
    list_each (reduction, original->plan->reductions)
        list_add(&loop->plan->reductions,
                 (Reduction){reduction.op, expr_copy(reduction.variable), reduction.is_implicit});
    return loop;
}

static Stmt *two_loops(Rows *rows, Stmt *loop, Expr *row_count)
{
    Symbol *index = loop_initialised_variable(loop);
    Type *type = type_unqualified(index->type);
    rows->index = index;
    rows->row = symbol_variable(string_format("%s_row", index->name), type);
    rows->column = symbol_variable(string_format("%s_column", index->name), type);
    walk_stmt(&loop->body, &(Visitor){.expr = replace_division, .context = rows});
    Expr *flat = expr_binary(OP_ADD, expr_binary(OP_MULTIPLY, expr_name(rows->row), expr_copy(rows->length)),
                             expr_name(rows->column));
    Stmt *body = stmt_mentions(loop->body, index) ? stmt_block(STMTS(stmt_define(index, flat), loop->body))
                                                  : loop->body;
    Stmt *inner = counting_loop(loop, rows->column, expr_copy(rows->length), body);
    inner->plan->is_collapsed = true;
    inner->plan->levels = 0;
    return counting_loop(loop, rows->row, row_count, inner);
}

const char *match_unflatten(Variant *variant)
{
    const Kernel *kernel = variant->kernel;
    const NestLoop *loop = kernel->nest->loops.items[0];
    const LoopShape *shape = &loop->shape;
    int64_t first;
    if (!loop_is_fixed(kernel, loop) || !type_is_integer(shape->index->type) || shape->constant_step != 1 ||
        shape->comparison != OP_LESS || !constant_integer(shape->first, &first) || first != 0)
        return "its loop does not count up from 0 to a bound that the launcher knows";
    Rows rows = {.kernel = kernel, .index = shape->index};
    stmt_any_expr(loop->stmt->body, consider_divisor, &rows);
    if (!rows.length)
        return "its index is not divided by the length of a long row";
    Expr *condition = expr_folded(OP_GREATER_EQUAL, expr_copy(rows.length), expr_int(SHORTEST_ROW));
    Expr *row_count = expr_folded(OP_DIVIDE, loop_trip_count(shape), expr_copy(rows.length));
    Expr *left_over = expr_folded(OP_REMAINDER, loop_trip_count(shape), expr_copy(rows.length));
    /* An unsigned product may have wrapped around. */
    if (other_factor(shape->bound, rows.length) && !type_is_unsigned(shape->bound->type) &&
        !type_is_unsigned(expr_unconverted(shape->bound)->type))
        row_count = expr_copy(other_factor(shape->bound, rows.length));
    else
        condition = expr_folded(OP_AND, condition, expr_folded(OP_EQUAL, left_over, expr_int(0)));
    int64_t holds;
    if (constant_integer(condition, &holds) && !holds)
        return "its rows are not whole";

    rows.condition = condition;
    Stmt *loops = two_loops(&rows, clone_stmt(kernel->body, NULL), row_count);
    list_add(&variant->parts, kernel_part(kernel, "2d", loops));
    variant_require(variant, rows.condition, "its rows are whole and long");
    variant_explain(variant, "unflatten: loop %s becomes two, with rows of %s%s", shape->index->name,
                    expr_spelling(rows.length), variant_remark(variant));
    return NULL;
}
