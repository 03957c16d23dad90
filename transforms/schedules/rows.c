/* Chooses between a thread and a group of threads for each iteration of a band that has loops inside. A group
 * is better when the inner loops run along memory and the band does not, or when the band alone cannot fill
 * the device. */
#include "transforms/schedules/rows.h"

#include "ast/edit/build.h"
#include "transforms/planning/general.h"
#include "transforms/schedules/aliasing.h"
#include "transforms/schedules/estimate.h"
#include "transforms/schedules/row_sums.h"

static bool has_long_loop(const NestLoop *loop)
{
    list_each (child, loop->children)
        if (has_long_loop(child))
            return true;
    return !loop_is_short(loop);
}

static NestLoop *only_long_child(const NestLoop *outer)
{
    NestLoop *only = NULL;
    list_each (child, outer->children) {
        if (has_long_loop(child) && only)
            return NULL;
        only = has_long_loop(child) ? child : only;
    }
    return only && !loop_is_short(only) ? only : NULL;
}

/* The innermost of the outer loops that schedule_teams can spread. */
static const NestLoop *last_tight_loop(const Band *band)
{
    const NestLoop *loop = band->nest->loops.items[0];
    while (loop != band->innermost) {
        const NestLoop *inner = list_last(loop->children);
        if (!inner->is_tight || !loop_is_parallel(inner) || !loop_is_fixed(band->kernel, inner))
            break;
        loop = inner;
    }
    return loop;
}

static Stmt *launch_teams(const Band *band)
{
    Kernel *kernel = band->kernel;
    const NestLoop *deepest = NULL;
    long as_team = 0;
    long as_thread = 0;
    list_each (loop, band->nest->loops) {
        if (loop->depth <= band->innermost->depth || !loop_contains(band->innermost, loop) ||
            !loop_is_parallel(loop) || loop_is_short(loop))
            continue;
        deepest = !deepest || loop->depth > deepest->depth ? loop : deepest;
        as_team += loop_lane_cost(band, loop, loop);
        as_thread += loop_lane_cost(band, band->axes.items[0]->loop, loop);
    }
    if (!deepest)
        return NULL;
    unit_include(kernel->unit, "acc2cuda/rows.cuh");
    const NestLoop *outer = last_tight_loop(band);
    Expr *iterations = loop_guess_count(band, outer);
    for (const NestLoop *loop = outer->parent; loop; loop = loop->parent)
        iterations = expr_folded(OP_MULTIPLY, loop_guess_count(band, loop), iterations);
    Expr *lanes =
        expr_foreign_call("acc2cuda::team_lanes_for", type_basic(TYPE_INT),
                          EXPRS(expr_name(kernel->region), iterations, loop_guess_count(band, deepest)));
    Expr *condition = as_team < as_thread ? NULL : band_has_few_iterations(band);
    unit_report(kernel->unit, kernel->location,
                "rows: for each %s, a group of threads shares the inner loops%s", outer->shape.index->name,
                condition_remark(condition));
    return launch_if(kernel, condition, schedule_teams(kernel, outer->depth + 1, lanes));
}

Stmt *schedule_rows(Kernel *kernel)
{
    Band *band = band_shared(kernel);
    NestLoop *loop = only_long_child(band->innermost);
    Stmt *sums = loop ? launch_row_sums(band, loop) : NULL;
    return sums ? sums : launch_teams(band);
}
