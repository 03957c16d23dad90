/* A number that lies behind a pointer or in a struct, and that the loop reaches in no other way, is as good
 * as a variable:
 *
 *     out[list->count++] = x;   ->   out[count++] = x;     with list->count as the variable's home
 */
#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/edit/rewrite.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/changes.h"
#include "transforms/analysis/memory/types.h"
#include "transforms/offload/reductions/reduction_rules.h"
#include "transforms/offload/scans/parts.h"

/* The variable of *p, p[constant], p->member or s.member, if that is a plain number; else NULL. */
static Symbol *root_of_cell(const Expr *expr)
{
    int64_t subscript = 0;
    if (expr->kind != EXPR_MEMBER && expr->kind != EXPR_INDEX &&
        (expr->kind != EXPR_UNARY || expr->op != OP_DEREFERENCE))
        return NULL;
    if (!type_is_arithmetic(expr->type) ||
        (expr->kind == EXPR_INDEX && !constant_integer(expr->right, &subscript)))
        return NULL;
    const Expr *inner = expr->left;
    if (expr->kind == EXPR_MEMBER) {
        if (expr->member->is_bit_field || lvalue_is_in_union(expr) || !lvalue_is_aligned(expr))
            return NULL;
        inner = inner->kind == EXPR_UNARY && inner->op == OP_DEREFERENCE ? inner->left : inner;
    }
    return expr_variable(inner);
}

static bool are_apart(const Expr *a, const Expr *b)
{
    int64_t one = 0, other = 0;
    if (a->kind == EXPR_MEMBER && b->kind == EXPR_MEMBER)
        return a->member != b->member && expr_equal(a->left, b->left);
    return a->kind == EXPR_INDEX && b->kind == EXPR_INDEX && expr_equal(a->left, b->left) &&
           constant_integer(a->right, &one) && constant_integer(b->right, &other) && one != other;
}

typedef struct {
    const Expr *cell;
    int mentions; /* of its root that are this cell, or certainly another */
} Census;

static bool count_known_use(Expr *expr, void *context)
{
    Census *census = context;
    census->mentions +=
        root_of_cell(expr) && (expr_equal(expr, census->cell) || are_apart(expr, census->cell));
    return false;
}

static bool note_changed_cell(Expr *expr, void *context)
{
    ExprList *cells = context;
    const Expr *target = expr_modified(expr);
    if (!target || !root_of_cell(target))
        return false;
    list_each (cell, *cells)
        if (expr_equal(cell, target))
            return false;
    list_add(cells, expr_copy(target));
    return false;
}

static bool can_be_a_variable(Stmt *loop, const Expr *cell, const SymbolSet *changed)
{
    Symbol *root = root_of_cell(cell);
    Census census = {cell, 0};
    stmt_any_expr(loop, count_known_use, &census);
    return !root->offload && (root->type->kind != TYPE_POINTER || !set_has(*changed, root)) &&
           list_has(stmt_free_variables(loop), root) && census.mentions == stmt_mention_count(loop, root);
}

void keep_cells_in_variables(Scan *scan, const Nest *nest, Stmt *innermost)
{
    ExprList cells = {0};
    stmt_any_expr(innermost->body, note_changed_cell, &cells);
    SymbolSet changed = changes_of(nest->stmt).variables;
    for (int i = 0; i < cells.count && i < MOST_VARIABLES; i++) {
        Expr *cell = cells.items[i];
        /* The loop itself may never come to touch it. */
        Expr *is_there =
            can_be_a_variable(nest->stmt, cell, &changed) ? loads_are_safe(nest, EXPRS(cell)) : NULL;
        if (!is_there)
            continue;
        scan_require(scan, is_there);
        const char *name =
            cell->kind == EXPR_MEMBER && cell->member->name ? cell->member->name : root_of_cell(cell)->name;
        Symbol *variable = symbol_variable(name, cell->type);
        replace_expr(innermost->body, cell, expr_name(variable));
        map_put(&scan->homes, variable, cell);
    }
}
