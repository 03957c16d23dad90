#include "transforms/schedules/loops/transpose.h"

#include "ast/constant.h"
#include "ast/edit/build.h"
#include "transforms/analysis/values/conditions.h"
#include "transforms/schedules/band/estimate.h"

enum {

    NARROWEST = 16,      /* an axis with fewer iterations would leave most of a tile idle */
    LARGE_TILE_CELL = 4, /* the bytes in a cell, over all arrays, up to which a tile is 64 wide */
    LARGEST_CELL = 40,
};

/* The axis that the stores run along, since only loads are staged; failing that, the band's choice. */
static Axis *axis_of_stores(const Band *band)
{
    list_each (axis, band->axes)
        list_each (access, band->nest->accesses)
            if (access->is_write && access_has_stride(access, axis->loop, 1))
                return axis;
    return band->axes.items[0];
}

static ElementList scattered_loads(const Band *band, const Axis *across, const Axis *down)
{
    ElementList candidates = elements_along(band, down, 1);
    ElementList loads = {0};
    list_each (element, candidates) {
        const Expr *stride = access_stride(element->accesses.items[0], across->loop);
        int64_t value = 0;
        bool is_near = stride && constant_integer(stride, &value) && value > -NARROWEST && value < NARROWEST;
        if (!element->is_stored && !is_near)
            list_add(&loads, element);
    }
    return loads;
}

/* NULL if it never is. */
static Expr *is_wide_enough(const Axis *axis)
{
    Expr *test = expr_folded(OP_GREATER_EQUAL, loop_trip_count(axis->shape), expr_int(NARROWEST));
    int64_t value = 0;
    return constant_integer(test, &value) && !value ? NULL : test;
}

static const char *find_transposition(Transposition *found)
{
    const Band *band = found->band;
    found->across = axis_of_stores(band);
    list_each (axis, band->axes) {
        ElementList loads =
            axis == found->across ? (ElementList){0} : scattered_loads(band, found->across, axis);
        if (loads.count > found->staged.count && is_wide_enough(axis)) {
            found->staged = loads;
            found->down = axis;
        }
    }
    list_each (axis, band->axes)
        if (axis != found->across && axis != found->down)
            list_add(&found->others, axis);
    list_each (element, found->staged)
        found->cell_bytes += type_size(element->type);
    if (!found->down)
        return "no load runs along another long loop than the stores do";
    if (!is_wide_enough(found->across))
        return "the loop that its stores run along is short";
    return found->cell_bytes <= LARGEST_CELL ? NULL
                                             : "a tile of all its loads would not fit in shared memory";
}

const char *match_transpose(Variant *variant)
{
    Transposition *plan = variant->parameters = NEW(Transposition);
    plan->band = variant->band = band_shared(variant->kernel);
    const char *why_not = band_why_not_streaming(plan->band);
    if (why_not || (why_not = find_transposition(plan)))
        return why_not;
    Expr *can_be_staged = elements_can_be_staged(plan->band, plan->staged);
    if (!can_be_staged)
        return OVERLAP_UNTESTABLE;

    plan->side = plan->cell_bytes <= LARGE_TILE_CELL ? 64 : 32;
    variant_require(variant, condition_and(is_wide_enough(plan->across), is_wide_enough(plan->down)),
                    "both loops are long enough for a tile");
    variant_require(variant, plan->band->condition, WHEN_APART);
    variant_require(variant, can_be_staged, WHEN_APART);
    variant_explain(variant, "transpose: %s read along %s into a shared %d x %d tile, and used along %s%s",
                    elements_spelling(plan->staged), plan->down->shape->index->name, plan->side, plan->side,
                    plan->across->shape->index->name, variant_remark(variant));
    return NULL;
}
