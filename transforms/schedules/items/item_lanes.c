/* A loop of many iterations that calls worker or vector routines. A routine takes a team of any size, so the
 * launcher chooses one that suits its loops, as it does for rows. */
#include "ast/constant.h"
#include "ast/edit/build.h"
#include "transforms/directives/routine.h"
#include "transforms/schedules/band/estimate.h"
#include "transforms/schedules/general/general.h"
#include "transforms/schedules/items/routine_work.h"

/* A longer loop keeps a whole block busy. */
enum { LONGEST_FOR_LANES = 1024 };

static Expr *longest_loop(const Band *band, const NestLoop *outer)
{
    RoutineWork work = routine_work_of(band->kernel);
    if (work.has_unknown_loop || work.has_unseen_call)
        routine_work_add(&work, expr_integer(GUESS_IRREGULAR, type_basic(TYPE_LONG)));
    const NestLoop *deepest = outer;
    list_each (loop, band->nest->loops)
        if (loop->depth > deepest->depth && loop_is_parallel(loop) && !loop_is_short(loop))
            deepest = loop;
    if (deepest != outer)
        routine_work_add(&work, loop_guess_count(band, deepest));
    return work.longest;
}

const char *match_item_lanes(Variant *variant)
{
    Kernel *kernel = variant->kernel;
    if (!stmt_calls_team_routine(kernel->body))
        return NO_TEAM_CALL;
    const Band *band = band_shared(kernel);
    const NestLoop *outer = band_last_tight_loop(band);
    Expr *longest = longest_loop(band, outer);
    int64_t length = 0;
    if (constant_integer(longest, &length) && length > LONGEST_FOR_LANES)
        return "an iteration has work for a whole block";

    require_many_items(variant, band, outer);
    variant_require(variant, expr_folded(OP_LESS_EQUAL, longest, expr_int(LONGEST_FOR_LANES)),
                    "none has work for a whole block");
    variant_explain(variant, "items: for each %s, a few threads share the loops of its routines%s",
                    outer->shape.index->name, variant_remark(variant));
    Teams *teams = plan_row_teams(variant, outer->depth + 1);
    teams->outer_count = loop_guess_total(band, outer);
    teams->inner_count = longest;
    return NULL;
}
