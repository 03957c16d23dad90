/* Gives each side effect a statement of its own, so that a slice can take it or leave it:
 *
 *     out[k++] = x;     ->   out[k] = x; k++;
 *     out[i] = s += x;  ->   s += x; out[i] = s;
 */
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/edit/rewrite.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/syntax/lvalues.h"
#include "transforms/offload/scans/parts.h"

Symbol *variable_changed_by(const Expr *expr)
{
    return expr && expr_modified(expr) ? lvalue_variable(expr_modified(expr)) : NULL;
}

typedef struct {
    Stmt *whole;
    StmtList before, after;
} Separation;

static Stmt *statement_for(Expr *expr)
{
    Stmt *stmt = stmt_expression(expr);
    stmt->location = expr->location;
    expr->is_parenthesised = false;
    return stmt;
}

/* Enters only operands that are always evaluated, and in no particular order. */
static bool take_out_update(Expr **slot, void *context)
{
    Separation *separation = context;
    Expr *expr = *slot;
    Symbol *variable = expr_modified(expr) ? expr_variable(expr_modified(expr)) : NULL;
    if (variable && expr != separation->whole->value &&
        stmt_mention_count(separation->whole, variable) ==
            stmt_mention_count(stmt_expression(expr), variable)) {
        bool is_later = expr->op == OP_POST_INCREMENT || expr->op == OP_POST_DECREMENT;
        list_add(is_later ? &separation->after : &separation->before, statement_for(expr));
        *slot = expr_name(variable);
        return false;
    }
    return expr->kind == EXPR_UNARY || expr->kind == EXPR_ASSIGN || expr->kind == EXPR_CAST ||
           expr->kind == EXPR_INDEX || expr->kind == EXPR_MEMBER ||
           (expr->kind == EXPR_CALL && expr_callee(expr) && !expr_callee(expr)->is_builtin) ||
           (expr->kind == EXPR_BINARY && expr->op != OP_AND && expr->op != OP_OR && expr->op != OP_COMMA);
}

/* v = test ? x : v;  ->  if (test) v = x;  NULL for anything else. */
static Stmt *as_conditional_assignment(const Expr *expr)
{
    if (!expr || expr->kind != EXPR_ASSIGN || expr->op != OP_NONE || expr->left->kind != EXPR_NAME)
        return NULL;
    const Expr *choice = expr->right;
    if (choice->kind != EXPR_CONDITIONAL || !choice->left)
        return NULL;
    bool is_kept_if_true = expr_equal(choice->left, expr->left);
    if (!is_kept_if_true && !expr_equal(choice->right, expr->left))
        return NULL;
    return stmt_if(is_kept_if_true ? expr_unary(OP_NOT, choice->condition) : choice->condition,
                   statement_for(expr_assign(expr->left, is_kept_if_true ? choice->right : choice->left)),
                   NULL);
}

static void add_separated(StmtList *out, Stmt *stmt)
{
    Expr *value = stmt->kind == STMT_EXPRESSION ? stmt->value : NULL;
    Stmt *conditional = as_conditional_assignment(value);
    if (conditional) {
        list_add(out, conditional);
    } else if (stmt->kind == STMT_SEQUENCE) {
        list_each (inner, stmt->statements)
            add_separated(out, inner);
    } else if (value && value->kind == EXPR_BINARY && value->op == OP_COMMA) {
        add_separated(out, statement_for(value->left));
        add_separated(out, statement_for(value->right));
    } else if (value || stmt->kind == STMT_DECLARATION) {
        Separation separation = {.whole = stmt};
        walk_parts(stmt, &(Visitor){.expr = take_out_update, .context = &separation});
        list_each (earlier, separation.before)
            add_separated(out, earlier);
        if (!value || !expr_is_pure(value))
            list_add(out, stmt);
        list_each (later, separation.after)
            list_add(out, later);
    } else {
        list_add(out, stmt);
    }
}

static void make_block(Stmt **slot)
{
    if (*slot && (*slot)->kind != STMT_BLOCK)
        *slot = stmt_block(STMTS(*slot));
}

static bool separate(Stmt **slot, void *unused)
{
    (void)unused;
    Stmt *stmt = *slot;
    make_block(&stmt->body);
    make_block(&stmt->otherwise);
    if (stmt->kind != STMT_BLOCK)
        return true;
    StmtList separated = {0};
    list_each (inner, stmt->statements)
        add_separated(&separated, inner);
    stmt->statements = separated;
    return true;
}

/* ---- What is understood */

static bool is_pure(Expr *expr)
{
    return !expr || expr_is_pure(expr);
}

static bool is_one_change(Expr *expr)
{
    return is_pure(expr) || (expr_modified(expr) && is_pure(expr->left) && is_pure(expr->right));
}

static bool is_impure(Expr *expr, void *unused)
{
    (void)unused;
    return expr_modified(expr) || (expr->kind == EXPR_CALL && !expr_is_pure(expr));
}

static bool is_not_plain(Stmt *stmt, void *unused)
{
    (void)unused;
    if (stmt->kind == STMT_DECLARATION)
        return stmt->symbol->kind != SYMBOL_VARIABLE || stmt->symbol->storage != STORAGE_AUTOMATIC ||
               type_is_variably_modified(stmt->symbol->type) || stmt->symbol->attributes.count ||
               stmt_any_expr(stmt, is_impure, NULL);
    if (stmt->kind == STMT_EXPRESSION)
        return !is_one_change(stmt->value);
    if (stmt->kind == STMT_IF || stmt_is_loop(stmt))
        return !is_pure(stmt->value) || !is_one_change(stmt->step);
    return stmt->kind != STMT_BLOCK && stmt->kind != STMT_SEQUENCE && stmt->kind != STMT_EMPTY &&
           stmt->kind != STMT_BREAK && stmt->kind != STMT_CONTINUE;
}

static bool holds_storage_or_statements(Expr *expr, void *unused)
{
    (void)unused;
    return expr->kind == EXPR_STATEMENT || expr->kind == EXPR_COMPOUND_LITERAL;
}

/* A variable that a pointer leads to could change without being named. */
static bool lets_a_local_escape(Stmt *stmt, void *unused)
{
    (void)unused;
    if (stmt->kind != STMT_BLOCK && stmt->kind != STMT_FOR)
        return false;
    SymbolList escaping = effects_of_stmt(stmt).escaping;
    StmtList parts = stmt->kind == STMT_BLOCK ? stmt->statements : STMTS(stmt->init, stmt->body);
    list_each (part, parts) {
        SymbolList inner = effects_of_stmt(part).escaping;
        list_each (variable, inner)
            if (!list_has(escaping, variable))
                return true;
    }
    return false;
}

static bool takes_local_address(Expr *expr, void *outer)
{
    const Symbol *variable =
        expr->kind == EXPR_UNARY && expr->op == OP_ADDRESS ? lvalue_variable(expr->left) : NULL;
    return variable && (type_is_scalar(variable->type) || !list_has(*(SymbolList *)outer, variable));
}

const char *bring_to_plain_statements(Stmt **body)
{
    SymbolList outer = stmt_free_variables(*body);
    if (stmt_any_expr(*body, holds_storage_or_statements, NULL))
        return "it has a statement expression or a compound literal";
    make_block(body);
    walk_stmt(body, &(Visitor){.stmt = separate});
    if (stmt_any(*body, is_not_plain, NULL))
        return "it has a statement that cannot be taken apart";
    if (stmt_any_expr(*body, takes_local_address, &outer) || stmt_any(*body, lets_a_local_escape, NULL))
        return "it takes the address of a scalar, or of a variable of its own";
    return NULL;
}
