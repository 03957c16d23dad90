/* A pass lasts as long as its tiles at the edges, and a branch keeps their cells from being interleaved. nvcc
 * turns a short `if` into a selection, but not a chain of them:
 *
 *     if (x == 0) sum = a;                  sum = c;
 *     else if (x == n - 1) sum = b;   ->    if (x == n - 1) sum = b;
 *     else sum = c;                         if (x == 0) sum = a;
 */
#include "transforms/schedules/stencil/halo/flat_cases.h"

#include "ast/edit/build.h"
#include "ast/query.h"
#include "ast/walk.h"

/* Beyond these, computing every case costs more than the branches. */
enum { MOST_CASES = 5, MOST_OPERATIONS = 6 };

typedef struct {
    const Symbol *neighbours;
    const Symbol *variable; /* that every case sets */
    int operations;
} Chain;

/* Anything but plain arithmetic on what is in registers. */
static bool must_not_be_repeated(Expr *expr, void *context)
{
    Chain *chain = context;
    if (expr->kind == EXPR_NAME)
        return expr->symbol == chain->variable;
    if (expr->kind == EXPR_CALL)
        return expr_variable(expr->left) != chain->neighbours;
    if (expr->kind == EXPR_UNARY)
        return expr->op != OP_NEGATE && expr->op != OP_NOT;
    if (expr->kind == EXPR_BINARY)
        return expr->op == OP_DIVIDE || expr->op == OP_REMAINDER || ++chain->operations > MOST_OPERATIONS;
    return expr->kind != EXPR_INTEGER && expr->kind != EXPR_FLOATING && expr->kind != EXPR_CAST;
}

static bool is_cheap(Chain *chain, Expr *expr)
{
    chain->operations = 0;
    return !expr_any(expr, must_not_be_repeated, chain);
}

static bool is_simple_case(Chain *chain, const Stmt *branch)
{
    const Stmt *stmt = stmt_unbraced(branch);
    if (stmt->kind != STMT_EXPRESSION || stmt->value->kind != EXPR_ASSIGN || stmt->value->op != OP_NONE ||
        stmt->value->left->kind != EXPR_NAME)
        return false;
    if (!chain->variable)
        chain->variable = stmt->value->left->symbol;
    return stmt->value->left->symbol == chain->variable && is_cheap(chain, stmt->value->right);
}

/* Such a test compares an index with a mark, and does nothing else. */
static bool is_known_in_core(const Expr *test)
{
    test = expr_unconverted(test);
    if (test->kind != EXPR_CONDITIONAL)
        return false;
    const Expr *condition = expr_unconverted(test->condition);
    return condition->kind == EXPR_FOREIGN && condition->intrinsic == INTRINSIC_IS_IN_CORE;
}

static bool flatten(Stmt **slot, void *neighbours)
{
    Chain chain = {.neighbours = neighbours};
    StmtList tests = {0};
    Stmt *rest = *slot;
    for (; rest->kind == STMT_IF && rest->otherwise; rest = stmt_unbraced(rest->otherwise)) {
        if (!is_known_in_core(rest->value) || !is_simple_case(&chain, rest->body))
            return true;
        list_add(&tests, rest);
    }
    if (tests.count < 2 || tests.count >= MOST_CASES || !is_simple_case(&chain, rest))
        return true;
    StmtList flat = STMTS(rest);
    for (int i = tests.count - 1; i >= 0; i--) {
        tests.items[i]->otherwise = NULL;
        list_add(&flat, tests.items[i]);
    }
    *slot = stmt_sequence(flat);
    return false;
}

void flatten_edge_cases(Stmt **body, const Symbol *neighbours)
{
    walk_stmt(body, &(Visitor){.stmt = flatten, .context = (void *)neighbours});
}
