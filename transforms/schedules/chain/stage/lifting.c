#include "transforms/schedules/chain/stage/lifting.h"

#include "ast/walk.h"
#include "transforms/analysis/syntax/lvalues.h"

typedef struct {
    Visitor visitor;
    void (*rewrite)(Stmt **slot, void *context);
    void *context;
    Map gives_value; /* the last statements of statement expressions */
} Rewriter;

static bool skip_header(Stmt **slot, void *rewriter)
{
    if ((*slot)->kind == STMT_FOR)
        walk_stmt(&(*slot)->body, &((Rewriter *)rewriter)->visitor);
    return (*slot)->kind != STMT_FOR;
}

static bool note_last_statement(Expr **slot, void *rewriter)
{
    if ((*slot)->kind != EXPR_STATEMENT || (*slot)->type->kind == TYPE_VOID)
        return true;
    Stmt *last = (*slot)->body;
    while (last->statements.count || last->kind == STMT_LABEL)
        last = last->kind == STMT_LABEL ? last->body : list_last(last->statements);
    map_put(&((Rewriter *)rewriter)->gives_value, last, last);
    return true;
}

/* A compound literal, or an array in a struct that is only a value. If moved, it might die too early. */
static bool addresses_unnamed_object(Expr *expr, void *unused)
{
    (void)unused;
    if (!expr_decayed_array(expr) && (expr->kind != EXPR_UNARY || expr->op != OP_ADDRESS))
        return false;
    const Expr *object = expr->left;
    while (object->kind == EXPR_MEMBER)
        object = object->left;
    return object->kind == EXPR_COMPOUND_LITERAL ||
           (type_is_record(object->type) && object->kind != EXPR_NAME && !expr_is_indirection(object));
}

static bool has_unnamed_object(Stmt *stmt)
{
    return stmt->kind == STMT_DECLARATION ? stmt_any_expr(stmt, addresses_unnamed_object, NULL)
                                          : expr_any(stmt->value, addresses_unnamed_object, NULL);
}

static void rewrite_one(Stmt **slot, void *context)
{
    const Rewriter *rewriter = context;
    if (!map_get(&rewriter->gives_value, *slot) && !has_unnamed_object(*slot))
        rewriter->rewrite(slot, rewriter->context);
}

void rewrite_statements(Stmt *code, void (*rewrite)(Stmt **slot, void *context), void *context)
{
    Rewriter rewriter = {
        {.stmt = skip_header, .expr = note_last_statement, .after_stmt = rewrite_one, .context = &rewriter},
        .rewrite = rewrite,
        .context = context};
    walk_parts(code, &rewriter.visitor);
}

bool holds_operands_in_place(const Expr *expr)
{
    return expr->kind == EXPR_CONDITIONAL || expr->kind == EXPR_SIZEOF || expr->kind == EXPR_STATEMENT ||
           (expr->kind == EXPR_BINARY && (expr->op == OP_AND || expr->op == OP_OR || expr->op == OP_COMMA));
}
