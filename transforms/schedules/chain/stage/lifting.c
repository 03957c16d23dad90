#include "transforms/schedules/chain/stage/lifting.h"

#include "ast/walk.h"

typedef struct {
    Visitor visitor;
    void (*rewrite)(Stmt **slot, void *context);
    void *context;
} Rewriter;

static bool skip_header(Stmt **slot, void *rewriter)
{
    if ((*slot)->kind == STMT_FOR)
        walk_stmt(&(*slot)->body, &((Rewriter *)rewriter)->visitor);
    return (*slot)->kind != STMT_FOR;
}

static void rewrite_one(Stmt **slot, void *context)
{
    const Rewriter *rewriter = context;
    rewriter->rewrite(slot, rewriter->context);
}

void rewrite_statements(Stmt *code, void (*rewrite)(Stmt **slot, void *context), void *context)
{
    Rewriter rewriter = {
        {.stmt = skip_header, .after_stmt = rewrite_one, .context = &rewriter}, rewrite, context};
    walk_parts(code, &rewriter.visitor);
}

bool holds_operands_in_place(const Expr *expr)
{
    return expr->kind == EXPR_CONDITIONAL || expr->kind == EXPR_SIZEOF || expr->kind == EXPR_STATEMENT ||
           (expr->kind == EXPR_BINARY && (expr->op == OP_AND || expr->op == OP_OR || expr->op == OP_COMMA));
}
