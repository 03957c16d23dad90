/* The plain mapping: one grid for the band. */
#include "transforms/schedules/grid.h"

#include "ast/constant.h"
#include "transforms/schedules/aliasing.h"
#include "transforms/schedules/spread.h"

/* A second variant is worth its compile time only if a load may have to wait for a store. */
static bool gains_from_restrict(const Band *band)
{
    int64_t value = 0;
    if (!unit_allows(band->kernel->unit, OPTIMISATION_RESTRICT) || !band->disjoint ||
        constant_integer(band->disjoint, &value))
        return false;
    int stores = 0;
    list_each (access, band->nest->accesses) {
        if (!access->is_write || access->is_atomic)
            continue;
        bool is_repeated = access->loop != band->innermost || band->innermost->depth >= band->axes.count;
        stores += is_repeated ? 2 : 1;
    }
    return stores > 1;
}

Stmt *schedule_grid(Kernel *kernel)
{
    Band *band = band_shared(kernel);
    bool has_versions = gains_from_restrict(band);
    unit_report(kernel->unit, kernel->location, "grid: %s%s%s", spread_spelling(band),
                has_versions ? "; a second version assumes that the arrays do not overlap" : "",
                condition_remark(band->condition));
    Spread spread = {.band = band, .variant.body = band_unwrap(band)};
    return launch_if(kernel, band->condition,
                     has_versions ? spread_launch_versions(&spread) : spread_launch(&spread));
}
