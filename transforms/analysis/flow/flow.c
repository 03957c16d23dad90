/* Sets a question up, and looks its answers up. flow/pass.h says how they are found. */
#include "transforms/analysis/flow/flow.h"

#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/flow/pass.h"

enum { VARIABLES_IN_WORD = 32 };
static const Word read_at_end = 0xAAAAAAAAAAAAAAAAU;

static bool survey(Stmt *stmt, void *context)
{
    Flow *flow = context;
    if (stmt->kind == STMT_LABEL)
        set_for(flow, &flow->entries, stmt->symbol);
    flow->has_cleanup |= stmt_declares_cleanup(stmt);
    return false;
}

Word *live_before(Flow *flow, Stmt *stmt, const Word *at_end, const Word *at_exit)
{
    stmt_any(stmt, survey, flow);
    Word *live = new_set(flow);
    Pass pass = {flow, .at_break = at_exit, .at_continue = at_end, .at_exit = at_exit};
    do {
        pass.has_grown = false;
        copy(&pass, live, at_end);
        through_stmt(&pass, stmt, live);
    } while (pass.has_grown);
    return live;
}

/* Any struct is taken to have a volatile member. */
static bool may_be_volatile(Type *type)
{
    return type_is_record(type_element(type)) || (type_qualifiers(type) & QUALIFIER_VOLATILE);
}

Flow *flow_solve(FlowQuestion question)
{
    Flow *flow = NEW(Flow);
    flow->question = question;
    flow->words = (size_t)question.variables.count / VARIABLES_IN_WORD + 1;
    flow->shared = new_set(flow);
    flow->read_unseen = new_set(flow);
    flow->outlast_longjmp = new_set(flow);
    Word *at_end = new_set(flow);
    list_each (variable, question.variables) {
        Place place = {variable_index / VARIABLES_IN_WORD,
                       (Word)3 << 2 * (variable_index % VARIABLES_IN_WORD)};
        map_put(&flow->places, variable, arena_copy(&place, sizeof place));
        at_end[place.word] = read_at_end;
        if (!is_automatic(variable) || may_be_volatile(variable->type))
            flow->outlast_longjmp[place.word] |= place.bits;
        if (!is_automatic(variable)) {
            flow->has_shared = true;
            flow->shared[place.word] |= place.bits;
            flow->read_unseen[place.word] |= variable->offload ? place.bits : place.bits & read_at_end;
        }
    }
    flow->at_start =
        live_before(flow, question.scope, at_end, question.asks_for_writes ? new_set(flow) : at_end);
    return flow;
}

bool flow_is_kept_after(const Flow *flow, const Stmt *stmt)
{
    return map_get(&flow->after, stmt) != NULL;
}

static bool holds(const Flow *flow, const Word *set, const Symbol *variable, bool is_read_at_end)
{
    Place place = place_of(flow, variable);
    return set && (set[place.word] & place.bits & (is_read_at_end ? read_at_end : ~read_at_end));
}

bool flow_is_live_before(const Flow *flow, const Symbol *variable, bool is_read_at_end)
{
    return holds(flow, flow->at_start, variable, is_read_at_end);
}

bool flow_is_live_after(const Flow *flow, const Stmt *stmt, const Symbol *variable, bool is_read_at_end)
{
    return holds(flow, map_get(&flow->after, stmt), variable, is_read_at_end);
}

bool flow_is_live_after_call(const Flow *flow, const Expr *call, const Symbol *variable)
{
    return holds(flow, map_get(&flow->after, call), variable, false);
}
