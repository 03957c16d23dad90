#include "parser/c/inline_addresses.h"

#include "ast/query.h"
#include "ast/walk.h"

typedef struct {
    Map externals; /* inline definition -> the declaration that stands for the external one */
    const Expr *called;
} Uses;

static bool redirect_address(Expr *expr, void *context)
{
    Uses *uses = context;
    if (expr->kind == EXPR_CALL)
        uses->called = expr_unconverted(expr->left);
    Symbol *external = expr->kind == EXPR_NAME ? map_get(&uses->externals, expr->symbol) : NULL;
    if (external && expr != uses->called)
        expr->symbol = external;
    return false;
}

void point_to_external_definitions(Stmt *root)
{
    Uses uses = {0};
    bool has_any = false;
    list_each (stmt, root->statements) {
        Symbol *function = stmt_is_function_definition(stmt) ? stmt->symbol : NULL;
        if (!function || !function->is_inline_only || function->offload || stmt->location.file->is_system)
            continue;
        Symbol *external = NEW(Symbol);
        *external = (Symbol){.kind = SYMBOL_FUNCTION,
                             .name = function->name,
                             .type = function->type,
                             .location = function->location,
                             .linkage = LINKAGE_EXTERNAL,
                             .storage = function->storage,
                             .assembler_name = function->assembler_name};
        map_put(&uses.externals, function, external);
        has_any = true;
    }
    if (has_any)
        stmt_any_expr(root, redirect_address, &uses);
}
