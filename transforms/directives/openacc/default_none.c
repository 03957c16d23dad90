/* Checks that under default(none) every variable has a clause, or needs none (OpenACC 2.5.16, 2.6.1). */
#include "ast/walk.h"
#include "transforms/analysis/values/loop.h"
#include "transforms/directives/openacc/normalise.h"
#include "transforms/directives/sections.h"

typedef struct {
    Diagnostics *diagnostics;
    SymbolList unlisted;
    SymbolList privates; /* of the open loops */
} Scan;

static SymbolList privates_of(const Stmt *stmt)
{
    SymbolList privates = {0};
    if (!stmt->plan || !stmt->plan->directive)
        return privates;
    /* What a clause names is not used in the region. */
    if (stmt->plan->gang_chunk)
        privates = expr_free_variables(stmt->plan->gang_chunk);
    LoopShape shape;
    if (!loop_recognise(stmt, &shape))
        list_add(&privates, shape.index);
    list_each (variable, stmt->plan->privates)
        list_add(&privates, clause_variable_root(variable));
    return privates;
}

static bool enter(Stmt **slot, void *context)
{
    SymbolList privates = privates_of(*slot);
    list_each (variable, privates)
        list_add(&((Scan *)context)->privates, variable);
    return true;
}

static void leave(Stmt **slot, void *context)
{
    ((Scan *)context)->privates.count -= privates_of(*slot).count;
}

static bool check_use(Expr **slot, void *context)
{
    Scan *scan = context;
    const Expr *use = *slot;
    int index = use->kind == EXPR_NAME ? list_index(scan->unlisted, use->symbol) : -1;
    if (index >= 0 && !list_has(scan->privates, use->symbol)) {
        error_at(
            scan->diagnostics, use->location,
            "'%s' is in no clause, as 'default(none)' requires; add it to a data or 'firstprivate' clause",
            use->symbol->name);
        scan->unlisted.items[index] = NULL;
    }
    return true;
}

static bool is_listed(const Symbol *variable, const Stmt *compute, StmtList around)
{
    if (variable->offload || variable->is_generated || directive_names_variable(compute->directive, variable))
        return true;
    list_each (construct, around)
        if (directive_names_variable(construct->directive, variable))
            return true;
    /* The reduction of a combined construct has moved to its loop, which then shares its text. */
    const LoopPlan *plan = compute->body->plan;
    return plan && plan->directive && plan->directive->text == compute->directive->text &&
           directive_names_variable(plan->directive, variable);
}

void check_default_none(Unit *unit, const Stmt *compute, StmtList around)
{
    Scan scan = {.diagnostics = unit->diagnostics};
    Stmt *body = compute->body;
    SymbolList variables = stmt_free_variables(body);
    list_each (variable, variables)
        if (!is_listed(variable, compute, around))
            list_add(&scan.unlisted, variable);
    walk_stmt(&body, &(Visitor){.stmt = enter, .after_stmt = leave, .expr = check_use, .context = &scan});
}
