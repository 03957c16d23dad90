#include "transforms/schedules/chain/stage/switches.h"

#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/schedules/chain/stage/lifting.h"

/* The labels that stand together, and the statements up to the next. */
typedef struct {
    Expr *test;
    bool is_default;
    Stmt *body;
} Arm;

/* Returns whether control never reaches the end, once a last `break` is taken out. */
static bool ends_by_jump(Stmt *block)
{
    Stmt *last = block->statements.count ? list_last(block->statements) : NULL;
    if (last && (last->kind == STMT_BLOCK || last->kind == STMT_SEQUENCE))
        return ends_by_jump(last);
    block->statements.count -= last && last->kind == STMT_BREAK;
    return last && (last->kind == STMT_BREAK || last->kind == STMT_CONTINUE || last->kind == STMT_RETURN);
}

static bool is_case(Stmt *stmt, void *unused)
{
    (void)unused;
    return stmt->kind == STMT_CASE;
}

static Expr *compared(Operator op, Symbol *choice, const Expr *label)
{
    return expr_binary(op, expr_name(choice), expr_cast(expr_copy(label), choice->type));
}

static Stmt *take_labels(Stmt *stmt, Symbol *choice, Arm *arm)
{
    for (; stmt->kind == STMT_CASE; stmt = stmt->body) {
        arm->is_default |= !stmt->value;
        Expr *test = !stmt->value  ? NULL
                     : !stmt->last ? compared(OP_EQUAL, choice, stmt->value)
                                   : expr_binary(OP_AND, compared(OP_GREATER_EQUAL, choice, stmt->value),
                                                 compared(OP_LESS_EQUAL, choice, stmt->last));
        arm->test = test && arm->test ? expr_binary(OP_OR, arm->test, test) : test ? test : arm->test;
    }
    return stmt;
}

static void lower_switch(Stmt **slot, void *unused)
{
    (void)unused;
    if ((*slot)->kind != STMT_SWITCH || (*slot)->body->kind != STMT_BLOCK)
        return;
    Stmt *copy = clone_stmt(*slot, NULL), *chain = NULL;
    Symbol *choice = symbol_variable("choice", type_unqualified(copy->value->type));
    LIST(Arm) arms = {0};
    list_each (stmt, copy->body->statements) {
        if (stmt->kind == STMT_CASE)
            list_add(&arms, (Arm){.body = stmt_block(NO_STMTS)});
        Stmt *plain = arms.count ? take_labels(stmt, choice, &list_last(arms)) : NULL;
        /* The later cases could see what is declared here. */
        if (!plain || plain->kind == STMT_DECLARATION || plain->kind == STMT_SEQUENCE ||
            stmt_any(plain, is_case, NULL))
            return;
        list_add(&list_last(arms).body->statements, plain);
    }
    list_each (arm, arms) {
        if ((!ends_by_jump(arm.body) && arm_index + 1 < arms.count) || effects_of_stmt(arm.body).breaks)
            return;
        chain = arm.is_default ? arm.body : chain;
    }
    for (int i = arms.count - 1; i >= 0; i--)
        if (!arms.items[i].is_default)
            chain = stmt_if(arms.items[i].test, arms.items[i].body, chain);
    choice->is_generated = false;
    *slot = stmt_block(STMTS(stmt_define(choice, copy->value), chain));
}

void turn_switches_into_ifs(Stmt *code)
{
    rewrite_statements(code, lower_switch, NULL);
}
