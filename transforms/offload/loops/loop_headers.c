#include "transforms/offload/loops/loop_headers.h"

#include "ast/edit/build.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/effects.h"

static void add_operands(StmtList *statements, Expr *expr)
{
    if (expr->kind == EXPR_BINARY && expr->op == OP_COMMA) {
        add_operands(statements, expr->left);
        add_operands(statements, expr->right);
        return;
    }
    list_add(statements, stmt_expression(expr));
    list_last(*statements)->location = expr->location;
}

/* The variable that the statement sets from a pure value; NULL if it does anything else. */
static Symbol *variable_set_by(const Stmt *stmt)
{
    if (stmt->kind == STMT_DECLARATION) {
        const Initializer *initializer = stmt->symbol->initializer;
        return initializer && initializer->value && expr_is_pure(initializer->value) ? stmt->symbol : NULL;
    }
    const Expr *target = stmt->kind == STMT_EXPRESSION ? expr_modified(stmt->value) : NULL;
    return target && (!stmt->value->right || expr_is_pure(stmt->value->right)) ? expr_variable(target) : NULL;
}

/* Takes out the statement that sets the index, if the others can go before it. Else returns NULL. */
static Stmt *take_last(StmtList *statements, const Symbol *index)
{
    Stmt *own = NULL;
    StmtList others = {0};
    list_each (stmt, *statements) {
        const Symbol *variable = variable_set_by(stmt);
        if (!variable ||
            (own && (variable == index || stmt_mentions(stmt, index) || stmt_mentions(own, variable) ||
                     effects_of_stmt(stmt).reads_memory || effects_of_stmt(own).reads_memory ||
                     stmt_holds_call(stmt) || stmt_holds_call(own))))
            return NULL;
        if (variable == index)
            own = stmt;
        else
            list_add(&others, stmt);
    }
    *statements = others;
    return own;
}

/* The one variable of the steps that the condition tests; else NULL. */
static Symbol *tested_variable(const Stmt *loop, StmtList steps)
{
    Symbol *index = NULL;
    list_each (step, steps) {
        Symbol *variable = variable_set_by(step);
        if (!variable || (index && expr_mentions(loop->value, variable)))
            return NULL;
        index = expr_mentions(loop->value, variable) ? variable : index;
    }
    return index;
}

static void tidy_header(Stmt **slot, void *unused)
{
    (void)unused;
    Stmt *loop = *slot;
    if (!loop->plan || loop->plan->mode != LOOP_AUTO || loop->plan->directive || !loop->init ||
        !loop->value || !loop->step)
        return;
    StmtList starts = {0}, steps = {0};
    add_operands(&steps, loop->step);
    if (loop->init->kind == STMT_EXPRESSION)
        add_operands(&starts, loop->init->value);
    else
        starts = loop->init->kind == STMT_SEQUENCE ? loop->init->statements : STMTS(loop->init);
    if (starts.count <= 1 && steps.count == 1)
        return;
    const Symbol *index = tested_variable(loop, steps);
    Stmt *start = index ? take_last(&starts, index) : NULL;
    Stmt *step = start ? take_last(&steps, index) : NULL;
    if (!step || (steps.count && effects_of_stmt(loop->body).continues))
        return;
    loop->init = start;
    loop->step = step->value;
    if (steps.count) {
        list_insert(&steps, 0, loop->body);
        loop->body = stmt_block(steps);
    }
    if (starts.count) {
        list_add(&starts, loop);
        *slot = stmt_block(starts);
        (*slot)->location = loop->location;
    }
}

void move_counters_out_of_headers(Stmt *code)
{
    walk_stmt(&code, &(Visitor){.after_stmt = tidy_header});
}
