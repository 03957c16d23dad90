/* The host works out inferred bounds, but from values that kernels may have changed:
 *
 *     a[0:count[1]]    ->    a[0:acc2cuda::bound(region, a, count[1])]
 */
#include "transforms/planning/current_bounds.h"

#include "ast/build.h"
#include "ast/query.h"
#include "ast/walk.h"

typedef struct {
    const Region *region;
    Symbol *pointer;
} Reader;

static bool may_be_present(const Region *region, Expr *expr)
{
    if (expr->kind == EXPR_NAME)
        return expr->symbol->kind == SYMBOL_VARIABLE && region_scalar_may_be_present(region, expr->symbol);
    bool is_load = expr->kind == EXPR_INDEX || (expr->kind == EXPR_MEMBER && !expr->member->is_bit_field) ||
                   (expr->kind == EXPR_UNARY && expr->op == OP_DEREFERENCE);
    const Symbol *root = is_load ? clause_variable_root(expr) : NULL;
    const Clause *clause = root ? region_clause_for(region, root) : NULL;
    return is_load && !(clause && clause->kind == CLAUSE_FIRSTPRIVATE);
}

static bool is_evaluated(Expr **slot, void *unused)
{
    (void)unused;
    return (*slot)->kind != EXPR_SIZEOF && !((*slot)->kind == EXPR_UNARY && (*slot)->op == OP_ADDRESS);
}

static void read_current(Expr **slot, void *context)
{
    const Reader *reader = context;
    Expr *expr = *slot;
    if ((type_is_integer(expr->type) || type_is_floating(expr->type)) && may_be_present(reader->region, expr))
        *slot = expr_foreign_call("acc2cuda::bound", type_unqualified(expr->type),
                                  EXPRS(expr_name(reader->region->handle), expr_name(reader->pointer), expr));
}

void use_current_bounds(const Region *region, Symbol *pointer, Stmt **mapping)
{
    walk_stmt(
        mapping,
        &(Visitor){.expr = is_evaluated, .after_expr = read_current, .context = &(Reader){region, pointer}});
}

void use_current_bounds_in_clauses(const Region *region)
{
    list_each (clause, region->directive->clauses)
        list_each (argument, clause->arguments)
            if (argument->kind == EXPR_SECTION && argument->is_implicit) {
                Stmt *holder = stmt_expression(argument);
                use_current_bounds(region, clause_variable_root(argument), &holder);
            }
}
