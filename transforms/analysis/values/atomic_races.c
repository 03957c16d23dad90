/* Finds a place that a loop's iterations update atomically and also read or write in the plain way. */
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/values/atomic.h"
#include "transforms/analysis/values/loop.h"

typedef struct {
    SymbolList fixed; /* the variables that are the same in every iteration */
    ExprList targets;
    const Expr *raced;
} Race;

static bool varies(Expr *expr, void *context)
{
    const Race *race = context;
    return expr->kind == EXPR_CALL || (expr->kind == EXPR_NAME && expr->symbol->kind == SYMBOL_VARIABLE &&
                                       !list_has(race->fixed, expr->symbol));
}

static bool note_target(Stmt **slot, void *context)
{
    Race *race = context;
    Atomic atomic;
    if (stmt_is_directive(*slot, DIRECTIVE_ATOMIC) && atomic_recognise(*slot, &atomic) &&
        atomic.kind != ATOMIC_READ && !expr_any(atomic.target, varies, race))
        list_add(&race->targets, atomic.target);
    return true;
}

static bool is_not_atomic(Stmt **slot, void *context)
{
    (void)context;
    return !stmt_is_directive(*slot, DIRECTIVE_ATOMIC);
}

static bool note_plain_use(Expr **slot, void *context)
{
    Race *race = context;
    list_each (target, race->targets)
        if (expr_equal(target, *slot))
            race->raced = target;
    return true;
}

const Expr *atomic_target_in_a_race(Stmt *loop)
{
    LoopShape shape;
    if (loop_recognise(loop, &shape))
        return NULL;
    Race race = {0};
    SymbolList variables = stmt_free_variables(loop->body), written = effects_of_stmt(loop->body).written;
    list_each (variable, variables)
        if (variable != shape.index && (variable->type->kind == TYPE_ARRAY || !list_has(written, variable)))
            list_add(&race.fixed, variable);
    walk_stmt(&loop->body, &(Visitor){.stmt = note_target, .context = &race});
    walk_stmt(&loop->body, &(Visitor){.stmt = is_not_atomic, .expr = note_plain_use, .context = &race});
    return race.raced;
}
