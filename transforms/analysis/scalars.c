/* Liveness of one scalar, worked backwards through the tree: each function is told whether the value is
 * needed after its node, and says whether it is needed before. */
#include "transforms/analysis/scalars.h"

#include "ast/query.h"
#include "ast/walk.h"
#include "support/map.h"
#include "transforms/analysis/effects.h"
#include "transforms/analysis/loop.h"
#include "transforms/analysis/memory/exposure.h"

typedef struct {
    const Symbol *variable;
    bool ignores_reads, unseen_code_reads;
    Map *callees;                        /* function -> whether it reads the variable first */
    bool at_break, at_continue, at_exit; /* whether it is live where these jumps lead */
    bool at_some_case, has_default;      /* of the innermost switch */
    SymbolList labels, live_labels;
    const Stmt *probe;
    bool is_live_after_probe;
} Flow;

static bool live_before_stmt(Flow *flow, Stmt *stmt, bool live);
static bool live_before_expr(Flow *flow, Expr *expr, bool live);

static bool solve(Flow *flow, Stmt *stmt, bool live_at_end);

static bool may_call_back(const Expr *call, const Symbol *callee)
{
    list_each (argument, call->arguments)
        if (argument->type->kind == TYPE_POINTER && argument->type->base->kind == TYPE_FUNCTION)
            return true;
    return !callee || string_equal(callee->name, "exit") ||
           !(callee->is_builtin || (callee->location.file && callee->location.file->is_system));
}

static bool callee_reads(Flow *flow, const Expr *call)
{
    static const bool answers[] = {false, true};
    const Symbol *variable = flow->variable;
    if (variable->storage == STORAGE_AUTOMATIC && variable->linkage == LINKAGE_NONE)
        return false;
    const Symbol *callee = expr_callee(call);
    if (!callee || !callee->body)
        return (flow->unseen_code_reads || variable->offload) && may_call_back(call, callee);
    if (!flow->callees)
        flow->callees = NEW(Map);
    if (!map_get(flow->callees, callee)) {
        /* A recursive call finds this answer. */
        map_put(flow->callees, callee, (void *)&answers[true]);
        Flow inner = {variable, .unseen_code_reads = flow->unseen_code_reads, .callees = flow->callees};
        map_put(flow->callees, callee, (void *)&answers[solve(&inner, callee->body, false)]);
    }
    return *(const bool *)map_get(flow->callees, callee);
}

static bool live_before_initializer(Flow *flow, const Initializer *initializer, bool live)
{
    if (!initializer)
        return live;
    for (int i = initializer->entries.count - 1; i >= 0; i--)
        live = live_before_initializer(flow, initializer->entries.items[i].value, live);
    return live_before_expr(flow, initializer->value, live);
}

static bool live_before_expr(Flow *flow, Expr *expr, bool live)
{
    if (!expr || expr->kind == EXPR_SIZEOF)
        return live;
    if (expr->kind == EXPR_NAME || expr->kind == EXPR_LAMBDA)
        return live || (!flow->ignores_reads && expr_mentions(expr, flow->variable));
    if (expr->kind == EXPR_ASSIGN && expr->op == OP_NONE && expr_variable(expr->left) == flow->variable)
        return live_before_expr(flow, expr->right, false);
    if (expr->kind == EXPR_BINARY && (expr->op == OP_AND || expr->op == OP_OR))
        return live_before_expr(flow, expr->left, live_before_expr(flow, expr->right, live) || live);
    if (expr->kind == EXPR_CONDITIONAL) {
        bool in_then = live_before_expr(flow, expr->left, live);
        bool in_else = live_before_expr(flow, expr->right, live);
        return live_before_expr(flow, expr->condition, in_then || in_else);
    }
    if (expr->kind == EXPR_CALL && !flow->ignores_reads && callee_reads(flow, expr))
        live = true;
    for (int i = expr->arguments.count - 1; i >= 0; i--)
        live = live_before_expr(flow, expr->arguments.items[i], live);
    live = live_before_stmt(flow, expr->body, live);
    live = live_before_initializer(flow, expr->initializer, live);
    return live_before_expr(flow, expr->left, live_before_expr(flow, expr->right, live));
}

/* At the top of the loop, given the same for its next round. */
static bool live_before_round(Flow *flow, Stmt *loop, bool at_next_round, bool after)
{
    bool at_break = flow->at_break;
    bool at_continue = flow->at_continue;
    flow->at_break = after;
    flow->at_continue = loop->kind == STMT_DO ? live_before_expr(flow, loop->value, at_next_round || after)
                                              : live_before_expr(flow, loop->step, at_next_round);
    bool live = live_before_stmt(flow, loop->body, flow->at_continue);
    flow->at_break = at_break;
    flow->at_continue = at_continue;
    if (loop->kind == STMT_DO || !loop->value)
        return live;
    return live_before_expr(flow, loop->value, live || after);
}

static bool live_before_loop(Flow *flow, Stmt *loop, bool after)
{
    bool is_private = loop_privatises(loop, flow->variable);
    bool live = live_before_round(flow, loop, false, after && !is_private);
    /* The answer cannot change in a second round, but the points within the body can. */
    if (live && (flow->probe || flow->labels.count > 0))
        live_before_round(flow, loop, true, after && !is_private);
    return is_private ? after : live_before_stmt(flow, loop->init, live);
}

static bool live_before_switch(Flow *flow, Stmt *stmt, bool after)
{
    Flow outer = *flow;
    flow->at_break = after;
    flow->at_some_case = flow->has_default = false;
    live_before_stmt(flow, stmt->body, after);
    bool live = flow->at_some_case || (after && !flow->has_default);
    flow->at_break = outer.at_break;
    flow->at_some_case = outer.at_some_case;
    flow->has_default = outer.has_default;
    return live_before_expr(flow, stmt->value, live);
}

static bool live_before_goto(const Flow *flow, const Stmt *stmt)
{
    if (stmt->value)
        return true;
    return list_has(flow->labels, stmt->symbol) ? list_has(flow->live_labels, stmt->symbol) : flow->at_exit;
}

static bool live_before_stmt(Flow *flow, Stmt *stmt, bool live)
{
    if (!stmt)
        return live;
    flow->is_live_after_probe |= live && stmt == flow->probe;
    switch (stmt->kind) {
    case STMT_EMPTY:
    case STMT_TAG:
        return live;
    case STMT_EXPRESSION:
        return live_before_expr(flow, stmt->value, live);
    case STMT_DECLARATION:
        if (stmt->symbol->storage != STORAGE_AUTOMATIC || stmt->symbol->linkage != LINKAGE_NONE)
            return live;
        return live_before_initializer(flow, stmt->symbol->initializer,
                                       live && stmt->symbol != flow->variable);
    case STMT_BLOCK:
    case STMT_SEQUENCE:
        for (int i = stmt->statements.count - 1; i >= 0; i--)
            live = live_before_stmt(flow, stmt->statements.items[i], live);
        return live;
    case STMT_IF: {
        bool in_then = live_before_stmt(flow, stmt->body, live);
        bool in_else = live_before_stmt(flow, stmt->otherwise, live);
        return live_before_expr(flow, stmt->value, in_then || in_else);
    }
    case STMT_SWITCH:
        return live_before_switch(flow, stmt, live);
    case STMT_CASE:
        live = live_before_stmt(flow, stmt->body, live);
        flow->at_some_case |= live;
        flow->has_default |= !stmt->value;
        return live;
    case STMT_WHILE:
    case STMT_DO:
    case STMT_FOR:
        return live_before_loop(flow, stmt, live);
    case STMT_BREAK:
        return flow->at_break;
    case STMT_CONTINUE:
        return flow->at_continue;
    case STMT_RETURN:
        return live_before_expr(flow, stmt->value, flow->at_exit);
    case STMT_GOTO:
        return live_before_goto(flow, stmt);
    case STMT_LABEL:
        live = live_before_stmt(flow, stmt->body, live);
        if (live)
            list_add_once(&flow->live_labels, stmt->symbol);
        return live;
    case STMT_ASM:
        return live || (!flow->ignores_reads && stmt_mentions(stmt, flow->variable));
    case STMT_PRAGMA:
    case STMT_DIRECTIVE:
        break;
    }
    live = live_before_stmt(flow, stmt->body, live);
    if (stmt->directive && !flow->ignores_reads)
        list_each (clause, stmt->directive->clauses)
            list_each (argument, clause->arguments)
                live |= clause->kind != CLAUSE_PRIVATE && expr_mentions(argument, flow->variable);
    return live;
}

static bool collect_label(Stmt *stmt, void *context)
{
    Flow *flow = context;
    if (stmt->kind == STMT_LABEL)
        list_add(&flow->labels, stmt->symbol);
    return false;
}

static bool solve(Flow *flow, Stmt *stmt, bool live_at_end)
{
    stmt_any(stmt, collect_label, flow);
    for (;;) {
        int known = flow->live_labels.count;
        bool live = live_before_stmt(flow, stmt, live_at_end);
        if (known == flow->live_labels.count)
            return live;
    }
}

bool scalar_is_read_first(Stmt *stmt, const Symbol *variable)
{
    Flow flow = {.variable = variable};
    return solve(&flow, stmt, false);
}

bool scalar_is_always_written(Stmt *stmt, const Symbol *variable)
{
    Flow flow = {.variable = variable, .ignores_reads = true, .at_continue = true};
    return !solve(&flow, stmt, true);
}

bool scalar_is_live_after(Stmt *scope, const Stmt *stmt, const Symbol *variable, bool is_read_at_end)
{
    if (variable_exposure(exposures_in(scope), variable) & (EXPOSURE_KEPT | EXPOSURE_FOREIGN))
        return true;
    Flow flow = {.variable = variable, .probe = stmt};
    flow.at_break = flow.at_continue = flow.at_exit = flow.unseen_code_reads = is_read_at_end;
    solve(&flow, scope, is_read_at_end);
    return flow.is_live_after_probe;
}
