/* Follows values through assignments and conditions. A variable that is in doubt anywhere is so everywhere.
 */
#include "transforms/schedules/stencil/halo/doubts.h"

#include "ast/query.h"
#include "transforms/analysis/syntax/loop_plans.h"
#include "transforms/analysis/syntax/lvalues.h"

typedef struct {
    Doubts doubts;
    ExprSet grids;
    SymbolSet variables; /* in doubt */
    SymbolSet locals;
    SymbolList counters; /* of the open loops, which count the same whatever led to them */
    /* Why the present node may be reached in vain. */
    bool is_in_branch, may_have_left_loop, may_have_returned;
} Follower;

static bool follow_expr(Follower *follower, Expr *expr);
static bool follow_stmt(Follower *follower, Stmt *stmt);

static bool path_is_doubtful(const Follower *follower)
{
    return follower->is_in_branch || follower->may_have_left_loop || follower->may_have_returned;
}

static bool follow_branch(Follower *follower, bool is_doubtful, Expr *expr, Stmt *stmt)
{
    bool was_in_branch = follower->is_in_branch;
    follower->is_in_branch |= is_doubtful;
    bool result = expr ? follow_expr(follower, expr) : follow_stmt(follower, stmt);
    follower->is_in_branch = was_in_branch;
    return result;
}

static bool follow_initializer(Follower *follower, const Initializer *initializer)
{
    if (!initializer)
        return false;
    bool is_doubtful = follow_expr(follower, initializer->value);
    list_each (entry, initializer->entries)
        is_doubtful |= follow_initializer(follower, entry.value);
    return is_doubtful;
}

static bool follow_call(Follower *follower, const Expr *call)
{
    const Symbol *callee = expr_callee(call);
    bool is_doubtful = false;
    list_each (argument, call->arguments) {
        if (!follow_expr(follower, argument))
            continue;
        is_doubtful = true;
        if (callee && argument_index < callee->parameters.count)
            set_add(&follower->variables, callee->parameters.items[argument_index]);
    }
    if (callee && callee->body) {
        bool may_have_returned = follower->may_have_returned;
        set_add(&follower->doubts.callees, callee->body);
        set_add_all(&follower->locals, callee->parameters);
        follow_stmt(follower, callee->body);
        follower->may_have_returned = may_have_returned;
    }
    return is_doubtful;
}

/* What is stored through a pointer is not followed, so a local variable with one is always in doubt. */
static void note_address(Follower *follower, const Expr *expr)
{
    const Expr *object =
        expr->kind == EXPR_UNARY && expr->op == OP_ADDRESS ? expr->left : expr_decayed_array(expr);
    Symbol *variable = object ? lvalue_variable(object) : NULL;
    if (variable && set_has(follower->locals, variable))
        set_add(&follower->variables, variable);
}

static bool follow_operands(Follower *follower, Expr *expr)
{
    if (expr->kind == EXPR_NAME)
        return set_has(follower->variables, expr->symbol) && !list_has(follower->counters, expr->symbol);
    if (expr->kind == EXPR_CALL)
        return follow_call(follower, expr);
    if (expr->kind == EXPR_CONDITIONAL) {
        bool is_doubtful = follow_expr(follower, expr->condition);
        bool left = follow_branch(follower, is_doubtful, expr->left, NULL);
        return follow_branch(follower, is_doubtful, expr->right, NULL) || left || is_doubtful;
    }
    note_address(follower, expr);
    Expr *indexed = expr_is_indirection(expr) ? expr_decayed_array(expr->left) : NULL;
    bool left = follow_expr(follower, indexed ? indexed : expr->left);
    bool may_skip = expr->kind == EXPR_BINARY && (expr->op == OP_AND || expr->op == OP_OR);
    bool right = follow_branch(follower, may_skip && left, expr->right, NULL);
    bool listed = follow_initializer(follower, expr->initializer);
    bool is_doubtful = follow_stmt(follower, expr->body) || left || right || listed;
    Symbol *changed = expr_modified(expr) ? lvalue_variable(expr_modified(expr)) : NULL;
    if (changed && (is_doubtful || path_is_doubtful(follower)))
        set_add(&follower->variables, changed);
    return is_doubtful || expr->kind == EXPR_COMPOUND_LITERAL;
}

/* Returns whether its value is in doubt. */
static bool follow_expr(Follower *follower, Expr *expr)
{
    if (!expr)
        return false;
    if (path_is_doubtful(follower))
        set_add(&follower->doubts.reached, expr);
    bool is_doubtful = set_has(follower->doubts.levels, expr) ||
                       (!set_has(follower->grids, expr) && follow_operands(follower, expr));
    if (is_doubtful)
        set_add(&follower->doubts.values, expr);
    return is_doubtful;
}

static void follow_loop(Follower *follower, Stmt *loop)
{
    bool may_have_left_loop = follower->may_have_left_loop;
    follow_stmt(follower, loop->init);
    list_add(&follower->counters, loop->kind == STMT_FOR ? loop_initialised_variable(loop) : NULL);
    follow_stmt(follower, loop->body);
    follower->counters.count--;
    follower->may_have_left_loop = may_have_left_loop;
}

/* Returns whether its value, as the end of a statement expression, is in doubt. */
static bool follow_stmt(Follower *follower, Stmt *stmt)
{
    if (!stmt)
        return false;
    if (stmt_is_loop(stmt)) {
        follow_loop(follower, stmt);
        return false;
    }
    if (stmt->kind == STMT_DECLARATION) {
        set_add(&follower->locals, stmt->symbol);
        if (follow_initializer(follower, stmt->symbol->initializer))
            set_add(&follower->variables, stmt->symbol);
        return false;
    }
    bool is_doubtful = follow_expr(follower, stmt->value);
    follow_branch(follower, is_doubtful, NULL, stmt->body);
    follow_branch(follower, is_doubtful, NULL, stmt->otherwise);
    list_each (inner, stmt->statements)
        is_doubtful = follow_stmt(follower, inner);
    if (path_is_doubtful(follower)) {
        follower->may_have_left_loop |= stmt->kind == STMT_BREAK || stmt->kind == STMT_CONTINUE;
        follower->may_have_returned |= stmt->kind == STMT_RETURN;
    }
    return is_doubtful;
}

Doubts doubts_find(Stmt *code, ExprSet levels, ExprSet grids)
{
    Follower follower = {.doubts.levels = levels, .grids = grids};
    int known = 0;
    do {
        known = follower.variables.list.count;
        follow_stmt(&follower, code);
    } while (follower.variables.list.count > known);
    return follower.doubts;
}
