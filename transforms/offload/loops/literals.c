/* A compound literal that parallel loops can reach becomes a variable, so that it is shared as one would be:
 *
 *     double *p = (double[64]){0};      ->      double literal[64] = {0}; double *p = literal;
 */
#include "transforms/offload/loops/literals.h"

#include "ast/edit/build.h"
#include "ast/edit/rewrite.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/syntax/lvalues.h"
#include "transforms/directives/routine.h"

typedef struct {
    StmtList statements;
    int choices; /* operators around the walk that may skip or delay an operand */
} Naming;

static bool is_choice(const Expr *expr)
{
    return expr->kind == EXPR_CONDITIONAL ||
           (expr->kind == EXPR_BINARY && (expr->op == OP_AND || expr->op == OP_OR || expr->op == OP_COMMA));
}

static bool enter(Expr **slot, void *naming)
{
    ((Naming *)naming)->choices += is_choice(*slot);
    return (*slot)->kind != EXPR_STATEMENT;
}

/* The slot of the literal that the address leads into; else NULL. */
static Expr **addressed_literal(Expr *address)
{
    if (!expr_decayed_array(address) && (address->kind != EXPR_UNARY || address->op != OP_ADDRESS))
        return NULL;
    Expr **object = &address->left;
    while ((*object)->kind == EXPR_MEMBER)
        object = &(*object)->left;
    return (*object)->kind == EXPR_COMPOUND_LITERAL ? object : NULL;
}

static void leave(Expr **slot, void *context)
{
    Naming *naming = context;
    naming->choices -= is_choice(*slot);
    Expr **object = addressed_literal(*slot);
    if (!object || (naming->choices && type_is_const(type_element((*object)->type))))
        return;
    Expr *literal = *object;
    Symbol *variable = symbol_variable("literal", literal->type);
    list_add(&naming->statements, stmt_define(variable, NULL));
    *object = expr_name(variable);
    if (!naming->choices) {
        variable->initializer = literal->initializer;
        return;
    }
    ExprList arguments =
        EXPRS(expr_reference_to(expr_name(variable)), expr_reference_to(literal), expr_sizeof(literal->type));
    *slot = expr_binary(OP_COMMA, stmt_foreign_call("__builtin_memcpy", arguments)->value, *slot);
}

static bool may_be_shared_out(Stmt *stmt, void *unused)
{
    (void)unused;
    return stmt->plan && stmt->plan->mode != LOOP_SERIAL;
}

static bool is_literal(Expr *expr, void *unused)
{
    (void)unused;
    return expr->kind == EXPR_COMPOUND_LITERAL;
}

/* Moves a statement's labels to `out`, so that no jump to it passes its variables. Returns the rest. */
static Stmt *without_labels(Stmt *stmt, StmtList *out)
{
    Stmt **rest = &stmt;
    while ((*rest)->kind == STMT_LABEL || (*rest)->kind == STMT_CASE)
        rest = &(*rest)->body;
    if (rest == &stmt || !stmt_any_expr(*rest, is_literal, NULL))
        return stmt;
    Stmt *unlabelled = *rest;
    *rest = stmt_new(STMT_EMPTY, stmt->location);
    list_add(out, stmt);
    return unlabelled;
}

/* What a statement evaluates outside its inner statements, perhaps more than once. */
static void name_in_header(Stmt *stmt, Visitor *visitor)
{
    walk_stmt(&stmt->init, visitor);
    if (may_be_shared_out(stmt, NULL))
        return;
    walk_expr(&stmt->value, visitor);
    walk_expr(&stmt->step, visitor);
}

static void name_in_list(Stmt *list)
{
    Naming naming = {0};
    Visitor visitor = {.expr = enter, .after_expr = leave, .context = &naming};
    list_each (labelled, list->statements) {
        Stmt *stmt = without_labels(labelled, &naming.statements);
        if (stmt->kind == STMT_SEQUENCE) {
            name_in_list(stmt);
        } else if (stmt->kind == STMT_EXPRESSION ||
                   (stmt->kind == STMT_DECLARATION && stmt->symbol->storage == STORAGE_AUTOMATIC)) {
            walk_parts(stmt, &visitor);
        } else {
            naming.choices++;
            name_in_header(stmt, &visitor);
            naming.choices--;
        }
        list_add(&naming.statements, stmt);
    }
    list->statements = naming.statements;
}

static bool has_shared_work(Stmt *stmt)
{
    return stmt_any(stmt, may_be_shared_out, NULL) || stmt_calls_team_routine(stmt);
}

/* A branch or a loop's body is a scope even without braces. */
static void add_braces(Stmt **body)
{
    if (*body && (*body)->kind != STMT_BLOCK && stmt_any_expr(*body, is_literal, NULL) &&
        has_shared_work(*body))
        *body = stmt_block(STMTS(*body));
}

static bool name_in_block(Stmt **slot, void *unused)
{
    (void)unused;
    Stmt *stmt = *slot;
    if (stmt->kind == STMT_IF || stmt->kind == STMT_SWITCH || stmt_is_loop(stmt)) {
        add_braces(&stmt->body);
        add_braces(&stmt->otherwise);
    }
    if (stmt->kind != STMT_BLOCK)
        return true;
    if (!has_shared_work(stmt))
        return false;
    name_in_list(stmt);
    return true;
}

void name_compound_literals(Stmt *body)
{
    if (stmt_any_expr(body, is_literal, NULL))
        walk_stmt(&body, &(Visitor){.stmt = name_in_block});
}
