/* Gives each outer iteration a group of threads, which share its inner loops. That beats a thread for each
 * when the inner loops run along memory and the band does not, or when the band alone cannot fill the device.
 */
#include "ast/edit/build.h"
#include "transforms/schedules/band/estimate.h"
#include "transforms/schedules/general/general.h"

/* The innermost of the outer loops that a team can spread. */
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

const char *match_row_teams(Variant *variant)
{
    const Band *band = band_shared(variant->kernel);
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
        return "an iteration has no long parallel loop";
    const NestLoop *outer = last_tight_loop(band);
    Expr *iterations = loop_guess_count(band, outer);
    for (const NestLoop *loop = outer->parent; loop; loop = loop->parent)
        iterations = expr_folded(OP_MULTIPLY, loop_guess_count(band, loop), iterations);
    if (as_team >= as_thread)
        variant_require(variant, band_has_few_iterations(band), WHEN_FEW);
    variant_explain(variant, "rows: for each %s, a group of threads shares the inner loops%s",
                    outer->shape.index->name, variant_remark(variant));
    Teams *teams = plan_row_teams(variant, outer->depth + 1);
    teams->outer_count = iterations;
    teams->inner_count = loop_guess_count(band, deepest);
    return NULL;
}
