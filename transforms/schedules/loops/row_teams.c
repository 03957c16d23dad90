/* Gives each outer iteration a group of threads, which share its inner loops. That beats a thread for each
 * when the inner loops run along memory and the band does not, or when the band alone cannot fill the device.
 */
#include "ast/constant.h"
#include "transforms/schedules/band/estimate.h"
#include "transforms/schedules/general/general.h"

/* nvcc unrolls such a loop, and a thread has registers for a row of that length. */
enum { LONGEST_ROW_IN_REGISTERS = 32 };

/* The serial loop around it reads the same short row again and again, as a search for the nearest centre
 * reads a point. A thread loads that row once, so its stride from thread to thread hardly matters. */
static bool row_stays_in_registers(const Band *band, const NestLoop *loop)
{
    const NestLoop *repeating = loop->parent;
    int64_t count = 0;
    if (loop->children.count || loop_contains(repeating, band->innermost) || loop_is_parallel(repeating) ||
        loop_is_short(repeating) || !constant_integer(loop_trip_count(&loop->shape), &count) ||
        count > LONGEST_ROW_IN_REGISTERS)
        return false;
    AccessList accesses = loop_accesses(repeating);
    list_each (access, accesses)
        if (access->is_write || (!access_has_stride(access, repeating, 0) &&
                                 !access_has_stride(access, band->axes.items[0]->loop, 0)))
            return false;
    return true;
}

const char *match_row_teams(Variant *variant)
{
    const Band *band = band_shared(variant->kernel);
    const NestLoop *deepest = NULL;
    long as_team = 0;
    long as_thread = 0;
    list_each (loop, band->nest->loops) {
        if (loop->depth <= band->innermost->depth || !loop_contains(band->innermost, loop) ||
            !loop_is_parallel(loop) || loop_is_usually_short(band, loop))
            continue;
        deepest = !deepest || loop->depth > deepest->depth ? loop : deepest;
        as_team += loop_lane_cost(band, loop, loop);
        as_thread +=
            row_stays_in_registers(band, loop) ? 0 : loop_lane_cost(band, band->axes.items[0]->loop, loop);
    }
    if (!deepest)
        return "an iteration has no long parallel loop";
    const NestLoop *outer = band_last_tight_loop(band);
    if (as_team >= as_thread)
        variant_require(variant, band_has_few_iterations(band), WHEN_FEW);
    variant_explain(variant, "rows: for each %s, a group of threads shares the inner loops%s",
                    outer->shape.index->name, variant_remark(variant));
    Teams *teams = plan_row_teams(variant, outer->depth + 1);
    teams->outer_count = loop_guess_total(band, outer);
    teams->inner_count = loop_guess_count(band, deepest);
    return NULL;
}
