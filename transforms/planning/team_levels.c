/* Chooses how each parallel loop is spread. The user's gang, worker and vector clauses matter only where they
 * change the meaning: the outermost loop takes the gangs, the innermost the threads, and one between them the
 * warps. */
#include "transforms/planning/team.h"

#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/planning/independence.h"
#include "transforms/planning/settle.h"

StmtList collapsed_loops(Stmt *loop)
{
    StmtList loops = {0};
    do
        list_add(&loops, loop);
    while ((loop = tightly_nested_loop(loop)) && loop->plan->is_collapsed && stmt_is_parallel_loop(loop));
    return loops;
}

static bool can_join(StmtList loops, const Stmt *inner)
{
    list_each (loop, loops)
        if (!loop_ignores(inner, loop_initialised_variable(loop)))
            return false;
    return stmt_is_parallel_loop(inner) &&
           inner->plan->reductions.count == loops.items[0]->plan->reductions.count;
}

/* Returns the innermost of the loops that are spread as one. */
static Stmt *join_nested_loops(Stmt *loop, bool only_if_asked)
{
    StmtList loops = {0};
    list_add(&loops, loop);
    for (Stmt *inner; (inner = tightly_nested_loop(loop)); loop = inner) {
        inner->plan->is_collapsed = (inner->plan->is_collapsed || !only_if_asked) && can_join(loops, inner);
        if (!inner->plan->is_collapsed)
            break;
        list_add(&loops, inner);
    }
    return loop;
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

static bool reduces_aggregate(const Stmt *loop)
{
    list_each (reduction, loop->plan->reductions)
        if (reduction.variable->kind == EXPR_SECTION || !type_is_arithmetic(reduction.variable->type))
            return true;
    return false;
}

static bool is_result(const Mapping *mapping, const Symbol *variable)
{
    if (mapping->kernel)
        list_each (result, mapping->kernel->results)
            if (result.variable == variable)
                return true;
    return false;
}

/* What a loop outside the gang loops changes: its gang's own variables, and what all gangs share. */
typedef struct {
    bool own, own_reduction, shared;
} Changes;

static Changes changes_of(const Mapping *mapping, Stmt *loop)
{
    Changes changes = {0};
    Effects effects = effects_of_stmt(loop);
    SymbolList variables = stmt_free_variables(loop);
    list_each (variable, variables) {
        bool is_written = list_has(effects.written, variable) ||
                          (!type_is_arithmetic(variable->type) && stmt_may_write_through(loop, variable));
        bool is_shared = (variable->is_parameter && variable->type->kind == TYPE_POINTER) ||
                         variable->storage == STORAGE_STATIC || is_result(mapping, variable);
        if (is_written && is_shared)
            changes.shared = true;
        else if (is_written && loop_reduces(loop, variable))
            changes.own_reduction = true;
        else if (is_written || list_has(effects.escaping, variable))
            changes.own = true;
    }
    changes.shared |= effects.has_unknown_effects;
    return changes;
}

static void assign_loop(const Mapping *mapping, Stmt *loop, unsigned available)
{
    LoopPlan *plan = loop->plan;
    Changes changes = available & LEVEL_GANG ? changes_of(mapping, loop) : (Changes){0};
    /* A loop that only fills its gang's private data must run whole in every gang. Gangs that are counted
     * combine their own sums, so there a bare loop is shared out, as OpenACC 2.9.2 has it. */
    bool shares_sums =
        !plan->levels && mapping->kernel && mapping->kernel->gangs && mapping->kernel->gangs->are_counted;
    bool is_private = !changes.shared && (changes.own || (changes.own_reduction && !shares_sums));
    bool takes_gangs = (available & LEVEL_GANG) && ((plan->levels & LEVEL_GANG) || !is_private);
    Stmt *body = join_nested_loops(loop, takes_gangs)->body;
    bool has_inner_work =
        !reduces_aggregate(loop) && (stmt_holds_parallel_loop(body) || stmt_calls_team_routine(body));
    if (takes_gangs && (has_inner_work || changes.own)) {
        plan->levels = LEVEL_GANG;
        assign_levels(mapping, body, available & ~LEVEL_GANG);
    } else if (has_inner_work && (available & LEVEL_WORKER)) {
        plan->levels = LEVEL_WORKER;
        assign_levels(mapping, body, LEVEL_VECTOR);
    } else if (has_inner_work) {
        StmtList loops = collapsed_loops(loop);
        list_each (outer, loops)
            outer->plan->mode = LOOP_SERIAL;
        assign_levels(mapping, body, available);
    } else {
        plan->levels = LEVEL_VECTOR | (takes_gangs ? LEVEL_GANG : 0);
        make_loops_serial(body);
    }
}

typedef struct {
    const Mapping *mapping;
    unsigned available;
} Assignment;

static bool assign_if_parallel(Stmt **slot, void *context)
{
    const Assignment *assignment = context;
    if (!stmt_is_parallel_loop(*slot))
        return true;
    assign_loop(assignment->mapping, *slot, assignment->available);
    return false;
}

/* A loop inside an expression is run by whoever evaluates that. */
static bool skip_expression(Expr **slot, void *context)
{
    walk_expr(slot, &(Visitor){.stmt = make_serial, .context = context});
    return false;
}

void assign_levels(const Mapping *mapping, Stmt *stmt, unsigned available)
{
    walk_stmt(&stmt, &(Visitor){.stmt = assign_if_parallel,
                                .expr = skip_expression,
                                .context = &(Assignment){mapping, available}});
}
