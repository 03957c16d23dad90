/* A grid whose threads each take a run of iterations. */
#include "transforms/schedules/vectorise.h"

#include "transforms/analysis/values/conditions.h"
#include "transforms/schedules/aliasing.h"
#include "transforms/schedules/runs.h"

Stmt *schedule_vectorise(Kernel *kernel)
{
    Band *band = band_shared(kernel);
    Runs runs = {0};
    if (!runs_find(band, &runs))
        return NULL;
    Expr *condition =
        condition_and(runs_are_long_enough(band), condition_and(band->condition, runs.condition));
    unit_report(kernel->unit, kernel->location, "vectorise: %s; %s%s", spread_spelling(band),
                runs_spelling(&runs), condition_remark(condition));
    Spread spread = {.band = band, .variant = {.suffix = "wide", .body = band_unwrap(band)}};
    runs_apply(&runs, &spread);
    return launch_if(kernel, condition, spread_launch(&spread));
}
