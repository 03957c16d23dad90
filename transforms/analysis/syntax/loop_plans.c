#include "transforms/analysis/syntax/loop_plans.h"

#include "ast/edit/build.h"
#include "ast/query.h"
#include "ast/walk.h"

Symbol *loop_initialised_variable(const Stmt *loop)
{
    Expr *first;
    return loop_initialisation(loop, &first);
}

SymbolList loop_private_variables(const Stmt *loop)
{
    SymbolList variables = {0};
    if (!loop->plan)
        return variables;
    list_each (item, loop->plan->privates) {
        Symbol *root = clause_variable_root(item);
        if (expr_variable(item) || (root && item->kind == EXPR_SECTION && root->type->kind == TYPE_ARRAY))
            list_add(&variables, root);
    }
    if (loop->plan->directive && loop_initialised_variable(loop))
        list_add(&variables, loop_initialised_variable(loop));
    return variables;
}

bool loop_privatises(const Stmt *loop, const Symbol *variable)
{
    SymbolList variables = loop_private_variables(loop);
    return list_has(variables, variable);
}

const char *loop_title(const Stmt *loop)
{
    const Symbol *counter = loop_initialised_variable(loop);
    return counter ? string_format("loop %s", counter->name) : "the loop";
}

bool loop_reduces(const Stmt *loop, const Symbol *variable)
{
    list_each (reduction, loop->plan->reductions)
        if (reduction.variable->kind == EXPR_NAME && reduction.variable->symbol == variable)
            return true;
    return false;
}

bool loop_reduces_part_of(const Stmt *loop, const Symbol *variable)
{
    list_each (reduction, loop->plan->reductions)
        if (clause_variable_root(reduction.variable) == variable)
            return true;
    return false;
}

Stmt *tightly_nested_loop(const Stmt *loop)
{
    Stmt *inner = stmt_unbraced(loop->body);
    return inner->kind == STMT_FOR && inner->plan ? inner : NULL;
}

bool loop_ignores(const Stmt *inner, const Symbol *index)
{
    return !stmt_mentions(inner->init, index) && !expr_mentions(inner->value, index) &&
           !expr_mentions(inner->step, index);
}

bool stmt_is_parallel_loop(const Stmt *stmt)
{
    return stmt->kind == STMT_FOR && stmt->plan && stmt->plan->mode == LOOP_PARALLEL;
}

static bool is_parallel_loop(Stmt *stmt, void *context)
{
    (void)context;
    return stmt_is_parallel_loop(stmt);
}

bool stmt_holds_parallel_loop(Stmt *stmt)
{
    return stmt_any(stmt, is_parallel_loop, NULL);
}

StmtList collapsed_loops(Stmt *loop)
{
    StmtList loops = {0};
    do
        list_add(&loops, loop);
    while ((loop = tightly_nested_loop(loop)) && loop->plan->is_collapsed && stmt_is_parallel_loop(loop));
    return loops;
}

static bool make_serial(Stmt **slot, void *context)
{
    (void)context;
    if ((*slot)->plan)
        (*slot)->plan->mode = LOOP_SERIAL;
    return true;
}

void make_loops_serial(Stmt *stmt)
{
    walk_stmt(&stmt, &(Visitor){.stmt = make_serial});
}

Symbol *loop_initialisation(const Stmt *loop, Expr **first)
{
    const Stmt *init = loop->kind == STMT_FOR ? loop->init : NULL;
    while (init && init->kind == STMT_SEQUENCE && init->statements.count == 1)
        init = init->statements.items[0];
    if (!init)
        return NULL;
    if (init->kind == STMT_DECLARATION && init->symbol->initializer && init->symbol->initializer->value) {
        *first = init->symbol->initializer->value;
        return init->symbol;
    }
    if (init->kind != STMT_EXPRESSION || init->value->kind != EXPR_ASSIGN || init->value->op != OP_NONE)
        return NULL;
    *first = init->value->right;
    return expr_variable(init->value->left);
}

int nest_depth(const Stmt *stmt)
{
    if (!stmt)
        return 0;
    int deepest = 0;
    StmtList parts = stmt->statements.count ? stmt->statements : STMTS(stmt->body, stmt->otherwise);
    list_each (part, parts) {
        int depth = nest_depth(part);
        deepest = depth > deepest ? depth : deepest;
    }
    return deepest + stmt_is_loop(stmt);
}
