#include "transforms/analysis/flow/scalars.h"

#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/flow/flow.h"
#include "transforms/analysis/flow/liveness.h"
#include "transforms/analysis/memory/exposure.h"

static Flow *flow_of_one(FlowQuestion question, const Symbol *variable)
{
    list_add(&question.variables, (Symbol *)variable);
    return flow_solve(question);
}

bool scalar_is_read_first(Stmt *stmt, const Symbol *variable)
{
    return flow_is_live_before(flow_of_one((FlowQuestion){.scope = stmt}, variable), variable, false);
}

SymbolSet scalars_read_first(Stmt *stmt, SymbolList variables)
{
    SymbolSet read = {0};
    const Flow *flow = variables.count > 0 ? flow_solve((FlowQuestion){stmt, .variables = variables}) : NULL;
    list_each (variable, variables)
        if (flow_is_live_before(flow, variable, false))
            set_add(&read, variable);
    return read;
}

bool scalar_is_always_written(Stmt *stmt, const Symbol *variable)
{
    return !flow_is_live_before(flow_of_one((FlowQuestion){stmt, .asks_for_writes = true}, variable),
                                variable, true);
}

static bool may_be_reached_later(const Exposures *exposures, const Symbol *variable)
{
    return variable_exposure(exposures, variable) & (EXPOSURE_KEPT | EXPOSURE_FOREIGN);
}

bool scalar_is_live_after(Stmt *scope, const Stmt *stmt, const Symbol *variable, bool is_read_at_end)
{
    return may_be_reached_later(exposures_in(scope), variable) ||
           flow_is_live_after(flow_of_one((FlowQuestion){scope, .probe = stmt}, variable), stmt, variable,
                              is_read_at_end);
}

/* ---- Many questions. Each loop answers for the variables that it declares, which keeps the sets small. */

typedef struct Scope {
    Stmt *stmt;
    struct Scope *outer;
    bool is_surveyed;
    SymbolSet variables;
    Flow *flow;
    Exposures *exposures;
} Scope;

struct Liveness {
    Scope whole, *current;
    Map scopes; /* a loop or directive -> the Scope around it */
};

static bool enter_scope(Stmt **slot, void *context)
{
    Liveness *liveness = context;
    if (stmt_is_loop(*slot) || (*slot)->kind == STMT_DIRECTIVE)
        map_put(&liveness->scopes, *slot, liveness->current);
    if (stmt_is_loop(*slot))
        liveness->current = arena_copy(&(Scope){*slot, .outer = liveness->current}, sizeof(Scope));
    return true;
}

static void leave_scope(Stmt **slot, void *context)
{
    Liveness *liveness = context;
    if (stmt_is_loop(*slot))
        liveness->current = liveness->current->outer;
}

Liveness *liveness_in(Stmt *scope)
{
    Liveness *liveness = NEW(Liveness);
    liveness->whole.stmt = scope;
    return liveness;
}

static bool note_declared(Stmt **slot, void *context)
{
    Scope *scope = context;
    Symbol *symbol = (*slot)->kind == STMT_DECLARATION ? (*slot)->symbol : NULL;
    if (symbol && symbol->kind == SYMBOL_VARIABLE && symbol->storage == STORAGE_AUTOMATIC &&
        symbol->linkage == LINKAGE_NONE)
        set_add(&scope->variables, symbol);
    return !stmt_is_loop(*slot);
}

static bool answers_for(Scope *scope, const Symbol *variable)
{
    if (!scope->is_surveyed) {
        SymbolList free = scope->outer ? (SymbolList){0} : stmt_free_variables(scope->stmt);
        set_add_all(&scope->variables, free);
        walk_parts(scope->stmt, &(Visitor){.stmt = note_declared, .context = scope});
        scope->is_surveyed = true;
    }
    return set_has(scope->variables, variable);
}

bool liveness_after(Liveness *liveness, const Stmt *stmt, const Symbol *variable, bool is_read_at_end)
{
    Stmt *whole = liveness->whole.stmt;
    if (!liveness->current) {
        liveness->current = &liveness->whole;
        walk_stmt(&whole, &(Visitor){.stmt = enter_scope, .after_stmt = leave_scope, .context = liveness});
    }
    Scope *scope = map_get(&liveness->scopes, stmt);
    while (scope && !answers_for(scope, variable))
        scope = scope->outer;
    if (scope && !scope->flow) {
        scope->flow = flow_solve((FlowQuestion){scope->stmt, .variables = scope->variables.list});
        scope->exposures = exposures_in(scope->stmt);
    }
    if (!scope || !flow_is_kept_after(scope->flow, stmt))
        return scalar_is_live_after(whole, stmt, variable, is_read_at_end);
    return may_be_reached_later(scope->exposures, variable) ||
           flow_is_live_after(scope->flow, stmt, variable, is_read_at_end && !scope->outer);
}
