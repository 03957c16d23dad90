/* What expressions read and overwrite, in the functions that they call too. */
#include "ast/library.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/flow/pass.h"

typedef struct {
    const Flow *flow;
    Word *live;
} Reader;

static bool read_if_named(Expr *expr, void *context)
{
    const Reader *reader = context;
    if (expr->kind == EXPR_NAME && !reader->flow->question.asks_for_writes) {
        Place place = place_of(reader->flow, expr->symbol);
        reader->live[place.word] |= place.bits;
    }
    return false;
}

void read_all(const Pass *pass, Expr *expr, Word *live)
{
    expr_any(expr, read_if_named, &(Reader){pass->flow, live});
}

void read_all_in_stmt(const Pass *pass, Stmt *stmt, Word *live)
{
    stmt_any_expr(stmt, read_if_named, &(Reader){pass->flow, live});
}

bool call_may_call_back(const Expr *call)
{
    const Symbol *callee = expr_callee(call);
    list_each (argument, call->arguments)
        if (argument->type->kind == TYPE_POINTER && argument->type->base->kind == TYPE_FUNCTION)
            return true;
    /* Even the system's functions run handlers, jump, and let other threads go on. */
    return !callee || string_equal(callee->name, "exit") || !library_runs_on_device(callee);
}

static void through_callee(const Pass *pass, const Expr *call, Word *live)
{
    Flow *flow = pass->flow;
    const Symbol *callee = expr_callee(call);
    if (!callee || !callee->body) {
        if (call_may_call_back(call))
            unite(pass, live, flow->read_unseen);
        return;
    }
    if (!map_get(&flow->entries, callee)) {
        /* A recursive call finds this answer. */
        map_put(&flow->entries, callee, flow->shared);
        Word *read = live_before(flow, callee->body, new_set(flow), new_set(flow));
        for (size_t i = 0; i < flow->words; i++)
            read[i] &= flow->shared[i];
        map_put(&flow->entries, callee, read);
    }
    unite(pass, live, map_get(&flow->entries, callee));
}

static void through_call(Pass *pass, const Expr *call, Word *live)
{
    Flow *flow = pass->flow;
    if (library_returns_twice(expr_callee(call))) {
        flow->after_setjmp = flow->after_setjmp ? flow->after_setjmp : new_set(flow);
        pass->has_grown |= unite(pass, flow->after_setjmp, live);
    }
    for (size_t i = 0; flow->after_setjmp && i < flow->words; i++)
        live[i] |= flow->after_setjmp[i] & flow->outlast_longjmp[i];
    if (flow->question.probes_calls)
        unite(pass, set_for(flow, &flow->after, call), live);
    if (flow->has_shared && !flow->question.asks_for_writes)
        through_callee(pass, call, live);
}

void through_initializer(Pass *pass, const Initializer *initializer, Word *live)
{
    if (!initializer)
        return;
    for (int i = initializer->entries.count - 1; i >= 0; i--)
        through_initializer(pass, initializer->entries.items[i].value, live);
    through_expr(pass, initializer->value, live);
}

/* Either may be NULL. */
static void through_either(Pass *pass, Expr *first, Expr *second, Word *live)
{
    Word other[pass->flow->words];
    copy(pass, other, live);
    through_expr(pass, first, live);
    through_expr(pass, second, other);
    unite(pass, live, other);
}

void through_expr(Pass *pass, Expr *expr, Word *live)
{
    if (!expr || expr->kind == EXPR_SIZEOF || (pass->flow->question.is_about_device && !pass->is_in_region))
        return;
    if (expr->kind == EXPR_NAME || expr->kind == EXPR_LAMBDA) {
        read_all(pass, expr, live);
    } else if (expr->kind == EXPR_ASSIGN && expr->op == OP_NONE && expr_variable(expr->left)) {
        overwrite(pass, expr_variable(expr->left), live);
        through_expr(pass, expr->right, live);
    } else if (expr->kind == EXPR_BINARY && (expr->op == OP_AND || expr->op == OP_OR)) {
        through_either(pass, expr->right, NULL, live);
        through_expr(pass, expr->left, live);
    } else if (expr->kind == EXPR_CONDITIONAL) {
        through_either(pass, expr->left, expr->right, live);
        through_expr(pass, expr->condition, live);
    } else {
        if (expr->kind == EXPR_CALL)
            through_call(pass, expr, live);
        for (int i = expr->arguments.count - 1; i >= 0; i--)
            through_expr(pass, expr->arguments.items[i], live);
        through_stmt(pass, expr->body, live);
        through_initializer(pass, expr->initializer, live);
        through_expr(pass, expr->right, live);
        through_expr(pass, expr->left, live);
    }
}
