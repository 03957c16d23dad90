/* Chooses how each parallel loop is spread within a gang. The user's worker and vector clauses cannot change
 * the meaning, so the innermost loop takes the threads, and one around it the warps. */
#include "transforms/schedules/general/levels.h"

#include "ast/edit/build.h"
#include "ast/walk.h"
#include "transforms/analysis/syntax/loop_plans.h"
#include "transforms/directives/routine.h"

static bool can_join(StmtList loops, const Stmt *inner)
{
    list_each (loop, loops)
        if (!loop_ignores(inner, loop_initialised_variable(loop)))
            return false;
    return stmt_is_parallel_loop(inner) && !(inner->plan->levels & LEVEL_GANG) &&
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

static bool reduces_aggregate(const Stmt *loop)
{
    list_each (reduction, loop->plan->reductions)
        if (reduction.variable->kind == EXPR_SECTION || !type_is_arithmetic(reduction.variable->type))
            return true;
    return false;
}

static void assign_loop(Stmt *loop, unsigned available)
{
    LoopPlan *plan = loop->plan;
    bool takes_gangs = plan->levels & LEVEL_GANG;
    Stmt *body = join_nested_loops(loop, takes_gangs)->body;
    bool has_inner_work =
        !reduces_aggregate(loop) && (stmt_holds_parallel_loop(body) || stmt_calls_team_routine(body));
    if (takes_gangs && (has_inner_work || plan->levels == LEVEL_GANG)) {
        plan->levels = LEVEL_GANG;
        if (reduces_aggregate(loop))
            make_loops_serial(body);
        assign_levels(body, available);
    } else if (has_inner_work && (available & LEVEL_WORKER)) {
        plan->levels = LEVEL_WORKER;
        assign_levels(body, LEVEL_VECTOR);
    } else if (has_inner_work) {
        StmtList loops = collapsed_loops(loop);
        list_each (outer, loops)
            outer->plan->mode = LOOP_SERIAL;
        assign_levels(body, available);
    } else {
        plan->levels = LEVEL_VECTOR | (takes_gangs ? LEVEL_GANG : 0);
        make_loops_serial(body);
    }
}

static bool assign_if_parallel(Stmt **slot, void *available)
{
    if (!stmt_is_parallel_loop(*slot))
        return true;
    assign_loop(*slot, *(const unsigned *)available);
    return false;
}

/* A loop inside an expression is run by whoever evaluates that. */
static bool skip_expression(Expr **slot, void *context)
{
    (void)context;
    make_loops_serial(stmt_expression(*slot));
    return false;
}

void assign_levels(Stmt *body, unsigned available)
{
    walk_stmt(&body, &(Visitor){.stmt = assign_if_parallel, .expr = skip_expression, .context = &available});
}

/* ---- The report */

typedef struct {
    Report *report;
    bool gang_is_block;
} Reporter;

static const char *description_of(unsigned levels, bool gang_is_block)
{
    if (levels & LEVEL_GANG)
        return levels & LEVEL_VECTOR ? "all threads" : gang_is_block ? "blocks" : "teams of threads";
    return levels & LEVEL_WORKER ? "the warps of a team" : "the threads of a team";
}

static bool report_loops(Stmt **slot, void *context)
{
    const Reporter *reporter = context;
    if (!stmt_is_parallel_loop(*slot))
        return true;
    StmtList loops = collapsed_loops(*slot);
    list_each (loop, loops)
        report_add(reporter->report, loop->location, "%s is spread over %s", loop_title(loop),
                   description_of((*slot)->plan->levels, reporter->gang_is_block));
    walk_stmt(&list_last(loops)->body, &(Visitor){.stmt = report_loops, .context = context});
    return false;
}

void report_levels(Report *report, Stmt *body, bool gang_is_block)
{
    walk_stmt(&body, &(Visitor){.stmt = report_loops, .context = &(Reporter){report, gang_is_block}});
}
