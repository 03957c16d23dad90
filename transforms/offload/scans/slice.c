/* A slice keeps every statement that sets a variable that it needs, wherever that stands, with the tests,
 * loops and jumps that decide whether it runs. */
#include "ast/edit/build.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/offload/scans/parts.h"

typedef struct {
    SymbolSet variables;
    SymbolList outer; /* of the body; its arrays and structs are memory, and no slice stores to them */
} Needs;

static bool sets_needed(const Needs *needed, const Expr *expr)
{
    return variable_changed_by(expr) && set_has(needed->variables, variable_changed_by(expr));
}

static bool changes_needed(Expr *expr, void *needed)
{
    return sets_needed(needed, expr);
}

static void need(Needs *needed, Symbol *variable)
{
    if (type_is_scalar(variable->type) || !list_has(needed->outer, variable))
        set_add(&needed->variables, variable);
}

static bool add_variable(Expr *expr, void *needed)
{
    if (expr->kind == EXPR_NAME && expr->symbol->kind == SYMBOL_VARIABLE)
        need(needed, expr->symbol);
    return false;
}

static Stmt *kept_whole(Needs *needed, Stmt *stmt)
{
    if (stmt)
        stmt_any_expr(stmt, add_variable, needed);
    return stmt;
}

static Stmt *sliced(Needs *needed, Stmt *stmt);

/* Backwards, so that one round finds nearly all. */
static Stmt *sliced_block(Needs *needed, const Stmt *block)
{
    StmtList kept = {0};
    for (int i = block->statements.count - 1; i >= 0; i--) {
        Stmt *part = sliced(needed, block->statements.items[i]);
        if (part)
            list_insert(&kept, 0, part);
    }
    return kept.count ? stmt_block(kept) : NULL;
}

static Stmt *sliced_control(Needs *needed, Stmt *stmt)
{
    Stmt part = *stmt;
    part.comments = (StringList){0};
    part.body = sliced(needed, stmt->body);
    part.otherwise = sliced(needed, stmt->otherwise);
    if (stmt->kind == STMT_IF && !part.body && !part.otherwise)
        return NULL;
    part.body = part.body ? part.body : stmt_block(NO_STMTS);
    kept_whole(needed, stmt->init);
    ExprList header = EXPRS(stmt->value, stmt->step);
    list_each (expr, header)
        expr_any(expr, add_variable, needed);
    return arena_copy(&part, sizeof part);
}

/* NULL if nothing of it is needed. */
static Stmt *sliced(Needs *needed, Stmt *stmt)
{
    if (!stmt || stmt->kind == STMT_EMPTY)
        return NULL;
    if (stmt->kind == STMT_BLOCK)
        return sliced_block(needed, stmt);
    if (stmt->kind == STMT_EXPRESSION)
        return sets_needed(needed, stmt->value) ? kept_whole(needed, stmt) : NULL;
    if (stmt->kind == STMT_DECLARATION)
        return set_has(needed->variables, stmt->symbol) ? kept_whole(needed, stmt) : NULL;
    if (stmt_is_loop(stmt))
        return stmt_any_expr(stmt, changes_needed, needed) ? sliced_control(needed, stmt) : NULL;
    return stmt->kind == STMT_IF ? sliced_control(needed, stmt) : stmt;
}

Stmt *slice_for(Stmt *body, SymbolList variables)
{
    Needs needed = {.outer = stmt_free_variables(body)};
    list_each (variable, variables)
        need(&needed, variable);
    Stmt *slice = NULL;
    for (int known = -1; known != needed.variables.list.count;) {
        known = needed.variables.list.count;
        slice = sliced(&needed, body);
    }
    return slice ? slice : stmt_block(NO_STMTS);
}

/* ---- Memory */

/* Lists expressions as they finish. A target is listed again when it is stored to. */
static void note_finished(Expr **slot, void *order)
{
    list_add((ExprList *)order, expr_modified(*slot) ? expr_modified(*slot) : *slot);
}

static int last_position(ExprList order, const Expr *expr)
{
    int position = order.count - 1;
    while (position >= 0 && order.items[position] != expr)
        position--;
    return position;
}

static bool is_same(Expr *expr, void *other)
{
    return expr == other;
}

static bool is_call_that_loads(Expr *expr, void *unused)
{
    (void)unused;
    const Symbol *callee = expr->kind == EXPR_CALL ? expr_callee(expr) : NULL;
    if (callee && callee->body) {
        Effects effects = effects_of_stmt(callee->body);
        list_each (variable, effects.read)
            if (!variable->is_parameter && !type_is_const(variable->type))
                return true;
        return effects.reads_memory;
    }
    list_each (argument, expr->arguments)
        if (!type_is_arithmetic(argument->type))
            return true;
    return false;
}

/* Different bases are kept apart at launch, and so are different iterations. */
bool slice_sees_same_memory(Stmt *slice, Stmt *body, const Nest *nest, const NestLoop *innermost)
{
    ExprList order = {0};
    walk_stmt(&body, &(Visitor){.after_expr = note_finished, .context = &order});
    AccessList loads = {0};
    list_each (access, nest->accesses)
        if (stmt_any_expr(slice, is_same, access->expr))
            list_add(&loads, access);
    bool loads_unseen = stmt_any_expr(slice, is_call_that_loads, NULL);
    list_each (store, nest->accesses) {
        if (!store->is_write)
            continue;
        if (loads_unseen || !store->base || list_has(loads, store))
            return false;
        int position = last_position(order, store->expr);
        list_each (load, loads)
            if ((!load->base || load->base == store->base) &&
                (last_position(order, load->expr) > position ||
                 (load->loop != innermost && store->loop != innermost)))
                return false;
    }
    return true;
}
