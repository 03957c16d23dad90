/* Chooses how each parallel loop is spread within a gang. The user's worker and vector clauses cannot change
 * the meaning, so the innermost loop takes the threads, and one around it the warps. */
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/walk.h"
#include "transforms/analysis/syntax/loop_plans.h"
#include "transforms/planning/gang_loops.h"
#include "transforms/planning/team.h"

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

static void assign_within(Stmt *stmt, unsigned available);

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
        assign_within(body, available);
    } else if (has_inner_work && (available & LEVEL_WORKER)) {
        plan->levels = LEVEL_WORKER;
        assign_within(body, LEVEL_VECTOR);
    } else if (has_inner_work) {
        StmtList loops = collapsed_loops(loop);
        list_each (outer, loops)
            outer->plan->mode = LOOP_SERIAL;
        assign_within(body, available);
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

static void assign_within(Stmt *stmt, unsigned available)
{
    walk_stmt(&stmt, &(Visitor){.stmt = assign_if_parallel, .expr = skip_expression, .context = &available});
}

/* ---- Gangs */

Expr *gangs_in_dimensions(const KernelGangs *gangs, int count)
{
    Expr *product = expr_integer(1, type_basic(TYPE_LONG));
    for (int i = 0; i < count && i < gangs->extents.count; i++)
        product = expr_folded(OP_MULTIPLY, product, expr_copy(gangs->extents.items[i]));
    return product;
}

Expr *team_sharing(const Team *team, const Stmt *loop)
{
    int dimension = loop->plan->gang_dimension;
    if (!dimension)
        return expr_name(team->variable);
    const KernelGangs *gangs = team->space->kernel->gangs;
    Expr *extent =
        dimension <= gangs->extents.count ? expr_copy(gangs->extents.items[dimension - 1]) : expr_int(1);
    return team_call(team, "along", team_type(), EXPRS(gangs_in_dimensions(gangs, dimension - 1), extent));
}

static Stmt *by_first_gang(Expr *team, Stmt *stmt)
{
    Expr *number = expr_method_call(team, "gang", type_basic(TYPE_LONG), NO_EXPRS);
    return stmt_if(expr_binary(OP_EQUAL, number, expr_int(0)), stmt, NULL);
}

/* The iterations of a gang loop run once each, even when they must run in order. */
static void leave_to_first_gang(Stmt **slot, void *team)
{
    Stmt *loop = *slot;
    if (loop->plan && (loop->plan->levels & LEVEL_GANG) && !stmt_is_parallel_loop(loop))
        *slot = by_first_gang(team_sharing(team, loop), loop);
}

static bool print_once(Stmt **slot, void *team)
{
    if (!stmt_only_prints(*slot))
        return !(*slot)->plan || !((*slot)->plan->levels & LEVEL_GANG);
    *slot = by_first_gang(expr_name(((const Team *)team)->variable), *slot);
    return false;
}

void assign_levels(const Team *team, Stmt **slot, unsigned available)
{
    const Kernel *kernel = team->space->kernel;
    if (kernel && kernel->gangs && !kernel->gangs->extents.count)
        walk_stmt(slot, &(Visitor){.stmt = print_once, .context = (void *)team});
    assign_within(*slot, available);
    walk_stmt(slot, &(Visitor){.after_stmt = leave_to_first_gang, .context = (void *)team});
}
