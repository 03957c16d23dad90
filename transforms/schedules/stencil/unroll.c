/* Each of these becomes one statement for each neighbour, at an offset that the analysis can read:
 *
 *     for (int j = y - 1; j <= y + 1; j++)   ... u[j][x]
 *     for (int k = 0; k < 9; k++)            ... u[y + k / 3 - 1][x + k % 3 - 1]
 *     for (int k = 0; k < 4; k++)            ... u[y + dy[k]][x + dx[k]]
 */
#include "transforms/schedules/stencil/unroll.h"

#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/flow/scalars.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/syntax/lvalues.h"
#include "transforms/analysis/values/linear.h"
#include "transforms/analysis/values/loop.h"
#include "transforms/analysis/values/temporaries.h"

enum { MOST_COPIES = 200 };

typedef struct {
    Stmt *body;
    const Map *constant_tables;
    SymbolSet changed;    /* anywhere in it */
    SymbolSet own_tables; /* the arrays that it declares */
    SymbolSet lent;       /* what has an array with which it does more than subscript */
    int copies;
    bool takes_all;
} Unroller;

/* ---- Tables */

static bool is_unchanged(const Unroller *unroller, Expr *value)
{
    SymbolList variables = expr_free_variables(value);
    list_each (variable, variables)
        if (set_has(unroller->changed, variable) ||
            (set_has(unroller->lent, variable) && !type_is_const(variable->type)))
            return false;
    return expr_is_pure(value) && !effects_of_expr(value).reads_memory;
}

static bool keeps_its_values(const Unroller *unroller, const Symbol *array)
{
    return type_is_const(array->type) ||
           (set_has(unroller->own_tables, array) && !set_has(unroller->changed, array) &&
            !set_has(unroller->lent, array));
}

/* What a constant array, or a row of one, was initialised with; else NULL. */
static const Initializer *initializer_of(const Unroller *unroller, const Expr *expr)
{
    int64_t index = 0;
    expr = expr_unconverted(expr);
    if (expr->kind == EXPR_NAME)
        return expr->type->kind == TYPE_ARRAY && keeps_its_values(unroller, expr->symbol)
                   ? expr->symbol->initializer
                   : NULL;

    if (expr->kind == EXPR_MEMBER)
        return map_get(unroller->constant_tables, expr->left->type->tag);
    const Initializer *table = expr->kind == EXPR_INDEX ? initializer_of(unroller, expr->left) : NULL;
    if (table && table->type->kind == TYPE_ARRAY && constant_integer(expr->right, &index))
        list_each (entry, table->entries)
            if (entry.first <= index && index <= entry.last)
                return entry.value;
    return NULL;
}

static bool look_up(Expr **slot, void *context)
{
    const Unroller *unroller = context;
    const Expr *expr = *slot;
    if (expr->kind == EXPR_UNARY && expr->op == OP_ADDRESS)
        return false;
    const Initializer *entry =
        expr->kind == EXPR_INDEX && type_is_integer(expr->type) ? initializer_of(unroller, expr) : NULL;
    if (!entry || !entry->value)
        return true;
    /* The variables in a table from outside the body may have changed since, or not be the kernel's. */
    int64_t constant = 0;
    const Expr *table = expr;
    while (table->kind == EXPR_INDEX)
        table = expr_unconverted(table->left);
    if (constant_integer(entry->value, &constant) ||
        (table->kind == EXPR_NAME && set_has(unroller->own_tables, table->symbol) &&
         is_unchanged(unroller, entry->value)))
        *slot = expr_standing_alone(entry->value);
    return true;
}

/* ---- Loops */

static bool hides_offset(Expr *expr, void *index)
{
    bool divides = expr->kind == EXPR_BINARY && (expr->op == OP_DIVIDE || expr->op == OP_REMAINDER);
    return (divides || expr->kind == EXPR_INDEX) && type_is_integer(expr->type) && expr_mentions(expr, index);
}

/* How many times to copy the loop's body: 0 to leave it as it is. */
static int copies_of(const Unroller *unroller, Stmt *loop, const LoopShape *shape)
{
    int64_t span = 0;
    int64_t first = 0;
    Effects effects = effects_of_stmt(loop->body);
    if (shape->constant_step != 1 || !differ_by_constant(shape->bound, shape->first, &span) ||
        effects.continues || list_has(effects.escaping, shape->index) ||
        (!unroller->takes_all && constant_integer(shape->first, &first) &&
         !stmt_any_expr(loop->body, hides_offset, shape->index)) ||
        scalar_is_live_after(unroller->body, loop, shape->index, false))
        return 0;
    /* A negative start is no small number to an unsigned bound. */
    if (!interval_within(interval_of_expr(shape->first), shape_plain_values(shape)))
        return 0;
    list_each (variable, effects.written)
        if (expr_mentions(shape->first, variable))
            return 0;
    int64_t count = span + (shape->comparison == OP_LESS_EQUAL);
    return count > 0 && count <= LONGEST_UNROLLED && unroller->copies + count <= MOST_COPIES ? (int)count : 0;
}

static bool unroll(Stmt **slot, void *context)
{
    Unroller *unroller = context;
    Stmt *loop = *slot;
    LoopShape shape;
    int count =
        loop != unroller->body && !loop_recognise(loop, &shape) ? copies_of(unroller, loop, &shape) : 0;
    if (count == 0)
        return true;
    unroller->copies += count;
    StmtList copies = {0};
    for (int i = 0; i < count; i++) {
        Substitution substitution = {0};
        Expr *index = expr_folded(OP_ADD, expr_copy(shape.first), expr_int(i));
        map_put(&substitution.values, shape.index, expr_cast(index, type_unqualified(shape.index->type)));
        list_add(&copies, stmt_block(STMTS(clone_stmt(loop->body, &substitution))));
    }
    *slot = stmt_block(copies);
    return true;
}

static bool note_change(Expr *expr, void *changed)
{
    const Expr *target =
        expr->kind == EXPR_UNARY && expr->op == OP_ADDRESS ? expr->left : expr_modified(expr);
    if (target && lvalue_variable(target))
        set_add((SymbolSet *)changed, lvalue_variable(target));
    return false;
}

static bool note_table(Stmt **slot, void *context)
{
    Unroller *unroller = context;
    const Symbol *variable = (*slot)->kind == STMT_DECLARATION ? (*slot)->symbol : NULL;
    if (variable && variable->type->kind == TYPE_ARRAY && variable->storage == STORAGE_AUTOMATIC)
        set_add(&unroller->own_tables, (*slot)->symbol);
    return true;
}

static bool note_loan(Expr **slot, void *context)
{
    Unroller *unroller = context;
    Expr *expr = *slot;
    if (lvalue_variable(expr_decayed_array(expr)))
        set_add(&unroller->lent, lvalue_variable(expr->left));
    if (expr->kind != EXPR_INDEX || !expr_decayed_array(expr->left))
        return true;
    Visitor visitor = {.stmt = note_table, .expr = note_loan, .context = unroller};
    walk_expr(&expr->left->left, &visitor);
    walk_expr(&expr->right, &visitor);
    return false;
}

static void unroll_loops(Unroller unroller)
{
    Stmt *body = unroller.body;
    walk_stmt(&body, &(Visitor){.stmt = unroll, .context = &unroller});
    stmt_any_expr(body, note_change, &unroller.changed);
    walk_stmt(&body, &(Visitor){.stmt = note_table, .expr = note_loan, .context = &unroller});
    walk_stmt(&body, &(Visitor){.expr = look_up, .context = &unroller});
}

void unroll_offset_loops(Stmt *body, const Map *constant_tables)
{
    unroll_loops((Unroller){.body = body, .constant_tables = constant_tables});
}

void unroll_short_loops(Stmt *body, const Map *constant_tables)
{
    unroll_loops((Unroller){.body = body, .constant_tables = constant_tables, .takes_all = true});
}
