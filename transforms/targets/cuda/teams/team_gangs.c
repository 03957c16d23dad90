/* Which gangs run what. */
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/walk.h"
#include "transforms/analysis/syntax/loop_plans.h"
#include "transforms/offload/gangs/gang_loops.h"
#include "transforms/targets/cuda/teams/team.h"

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
static void run_in_order_once(Stmt **slot, void *team)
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

void leave_to_first_gang(const Team *team, Stmt **slot)
{
    const Kernel *kernel = team->space->kernel;
    if (kernel && kernel->gangs && !kernel->gangs->extents.count)
        walk_stmt(slot, &(Visitor){.stmt = print_once, .context = (void *)team});
    walk_stmt(slot, &(Visitor){.after_stmt = run_in_order_once, .context = (void *)team});
}
