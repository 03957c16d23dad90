#include "transforms/offload/scans/peeling.h"

#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/syntax/widening.h"
#include "transforms/analysis/values/loop.h"

enum { LARGEST_START = 100, UNKNOWN = -1 };

typedef struct {
    const Symbol *index;
    int64_t second; /* its value there, which is positive */
    int folded;
} Peeling;

/* What the test gives in every iteration but the first: 0, 1 or UNKNOWN. */
static int later_outcome(const Peeling *peeling, const Expr *test)
{
    test = expr_unwidened(test);
    if (test->kind == EXPR_NAME)
        return test->symbol == peeling->index ? 1 : UNKNOWN;
    if (test->kind == EXPR_UNARY && test->op == OP_NOT) {
        int inner = later_outcome(peeling, test->left);
        return inner == UNKNOWN ? UNKNOWN : !inner;
    }
    if (test->kind != EXPR_BINARY || !operator_is_comparison(test->op) || !type_is_integer(test->left->type))
        return UNKNOWN;
    bool is_on_left = expr_unwidened(test->left)->kind == EXPR_NAME;
    const Expr *name = expr_unwidened(is_on_left ? test->left : test->right);
    int64_t limit = 0;
    if (name->kind != EXPR_NAME || name->symbol != peeling->index ||
        !constant_integer(is_on_left ? test->right : test->left, &limit) || limit < 0)
        return UNKNOWN;
    Operator op = is_on_left || operator_precedence(test->op) == PRECEDENCE_EQUALITY
                      ? test->op
                      : comparison_mirrored(test->op);
    if (limit > peeling->second || (limit == peeling->second && op != OP_GREATER_EQUAL && op != OP_LESS))
        return UNKNOWN;
    return op == OP_GREATER || op == OP_GREATER_EQUAL || op == OP_NOT_EQUAL;
}

static void fold_expr(Expr **slot, void *context)
{
    Peeling *peeling = context;
    Expr *expr = *slot;
    int outcome =
        expr->kind == EXPR_CONDITIONAL && expr->left ? later_outcome(peeling, expr->condition) : UNKNOWN;
    if (outcome == UNKNOWN)
        return;
    *slot = outcome ? expr->left : expr->right;
    peeling->folded++;
}

static void fold_stmt(Stmt **slot, void *context)
{
    Peeling *peeling = context;
    Stmt *stmt = *slot;
    int outcome = stmt->kind == STMT_IF ? later_outcome(peeling, stmt->value) : UNKNOWN;
    if (outcome == UNKNOWN)
        return;
    Stmt *taken = outcome ? stmt->body : stmt->otherwise;
    *slot = !taken                      ? stmt_sequence(NO_STMTS)
            : taken->kind == STMT_BLOCK ? stmt_sequence(taken->statements)
                                        : taken;
    peeling->folded++;
}

Stmt *peel_first_iteration(Stmt *loop)
{
    LoopShape shape;
    int64_t first = 0;
    Effects effects = effects_of_stmt(loop->body);
    if (loop_recognise(loop, &shape) || shape.constant_step != 1 || loop->value->op == OP_NOT_EQUAL ||
        !type_is_integer(shape.index->type) || stmt_unbraced(loop->init)->kind != STMT_DECLARATION ||
        !constant_integer(shape.first, &first) || first < 0 || first > LARGEST_START || effects.continues ||
        effects.jumps || stmt_holds_loop(loop->body))
        return NULL;
    Stmt *once = clone_stmt(loop, NULL);
    Peeling peeling = {shape.index, first + 1, 0};
    walk_stmt(&loop->body, &(Visitor){.after_stmt = fold_stmt, .after_expr = fold_expr, .context = &peeling});
    if (!peeling.folded)
        return NULL;
    loop->init = stmt_define(shape.index, expr_int(peeling.second));
    Stmt *code = stmt_block(STMTS(once->init, stmt_if(once->value, stmt_block(STMTS(once->body)), NULL)));
    code->location = loop->location;
    return code;
}
