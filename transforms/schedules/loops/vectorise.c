/* Gives a thread several neighbouring iterations of a streaming loop, with 16-byte accesses. The parameters
 * of SCHEDULE_VECTORISE are its Runs. */
#include "transforms/schedules/band/runs.h"

const char *match_vectorise(Variant *variant)
{
    Band *band = variant->band = band_shared(variant->kernel);
    Runs *runs = variant->parameters = NEW(Runs);
    const char *why_not = runs_find(band, runs);
    if (why_not)
        return why_not;
    variant_require(variant, runs_are_long_enough(band), "its rows are long");
    variant_require(variant, band->condition, WHEN_APART);
    variant_require(variant, runs->condition, WHEN_APART);
    variant_explain(variant, "vectorise: %s; %s%s", band_grid_spelling(band), runs_spelling(runs),
                    variant_remark(variant));
    return NULL;
}
