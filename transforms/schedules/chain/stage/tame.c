#include "transforms/schedules/chain/stage/tame.h"

#include "ast/constant.h"
#include "ast/library.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/syntax/lvalues.h"
#include "transforms/schedules/stencil/pattern.h"

enum { DEEPEST_CALL = 4 };

typedef struct {
    SymbolSet indices; /* of its loops, which have constant bounds */
    int depth;
} Tamer;

static bool is_tame(const Symbol *routine, int depth);

bool expr_divides_by_variable(const Expr *expr)
{
    bool divides = (expr->kind == EXPR_BINARY || expr->kind == EXPR_ASSIGN) &&
                   (expr->op == OP_DIVIDE || expr->op == OP_REMAINDER);
    int64_t divisor = 0;
    return divides && type_is_integer(expr->left->type) && type_is_integer(expr->right->type) &&
           (!constant_integer(expr->right, &divisor) || divisor == 0 || divisor == -1);
}

static bool is_other_value(Expr *expr, void *tamer)
{
    if (expr->kind != EXPR_NAME || expr->symbol->kind != SYMBOL_VARIABLE)
        return expr->kind == EXPR_CALL;
    return !set_has(((const Tamer *)tamer)->indices, expr->symbol);
}

static bool is_wild_expr(Expr *expr, void *context)
{
    Tamer *tamer = context;
    if (expr->kind == EXPR_NAME && expr->symbol->kind == SYMBOL_VARIABLE)
        return expr->symbol->storage != STORAGE_AUTOMATIC && !type_is_const(expr->type);
    if (expr->kind == EXPR_CALL)
        return !expr_callee(expr) || !is_tame(expr_callee(expr), tamer->depth + 1);
    if (expr->kind == EXPR_INDEX)
        return expr_any(expr->right, is_other_value, tamer);
    /* A pointer is only ever a parameter, or the address of a variable. */
    bool is_plain_pointer = expr->kind == EXPR_NAME || (expr->kind == EXPR_UNARY && expr->op == OP_ADDRESS) ||
                            (expr->kind == EXPR_CAST && !type_is_arithmetic(expr->left->type));
    return (expr->type->kind == TYPE_POINTER && !is_plain_pointer) || expr_divides_by_variable(expr) ||
           expr->kind == EXPR_STATEMENT;
}

static bool is_wild_stmt(Stmt *stmt, void *context)
{
    Tamer *tamer = context;
    LoopShape shape;
    if (stmt->kind == STMT_DECLARATION)
        return type_is_variably_modified(stmt->symbol->type) || type_holds_pointer(stmt->symbol->type);
    if (!stmt_is_loop(stmt))
        return stmt->kind == STMT_GOTO || stmt->kind == STMT_DIRECTIVE || stmt->kind == STMT_ASM;
    if (stmt->kind != STMT_FOR || loop_recognise(stmt, &shape) || !short_loop_count(&shape) ||
        stmt->init->kind == STMT_EXPRESSION)
        return true;
    set_add(&tamer->indices, shape.index);
    return false;
}

bool routine_shows_its_body(const Symbol *routine)
{
    return routine->body && !(routine->offload && directive_clause(routine->offload, CLAUSE_BIND));
}

static bool is_tame(const Symbol *routine, int depth)
{
    if (library_is_pure(routine))
        return true;
    if (!routine_shows_its_body(routine) || depth > DEEPEST_CALL)
        return false;
    Tamer tamer = {.depth = depth};
    return !stmt_any(routine->body, is_wild_stmt, &tamer) &&
           !stmt_any_expr(routine->body, is_wild_expr, &tamer);
}

bool routine_is_tame(const Symbol *routine)
{
    return is_tame(routine, 0);
}
