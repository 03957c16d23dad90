#include "transforms/schedules/loops/transpose.h"

#include "ast/constant.h"
#include "ast/edit/build.h"
#include "transforms/analysis/values/conditions.h"
#include "transforms/schedules/band/estimate.h"

enum {

    NARROWEST = 16,             /* an axis with fewer iterations would leave most of a tile idle */
    LARGE_TILE_CELL = 4,        /* the bytes in a cell, over all arrays, up to which a tile is 64 wide */
    CELL_OF_A_FULL_DEVICE = 24, /* up to which shared memory does not limit the blocks that run at once */
    LARGEST_CELL = 40,
};

/* The axis that the first store runs along; failing that, the band's choice. */
static Axis *axis_of_stores(const Band *band)
{
    list_each (axis, band->axes)
        list_each (access, band->nest->accesses)
            if (access->is_write && access_has_stride(access, axis->loop, 1))
                return axis;
    return band->axes.items[0];
}

static ElementList scattered_elements(const Band *band, const Axis *across, const Axis *down,
                                      bool takes_stores)
{
    ElementList candidates = elements_along(band, down, 1);
    ElementList scattered = {0};
    list_each (element, candidates) {
        const Expr *stride = access_stride(element->accesses.items[0], across->loop);
        int64_t value = 0;
        bool is_near = stride && constant_integer(stride, &value) && value > -NARROWEST && value < NARROWEST;
        if ((takes_stores || !element->is_stored) && !is_near)
            list_add(&scattered, element);
    }
    return scattered;
}

/* NULL if it never is. */
static Expr *is_wide_enough(const Axis *axis)
{
    Expr *test = expr_folded(OP_GREATER_EQUAL, loop_trip_count(axis->shape), expr_int(NARROWEST));
    int64_t value = 0;
    return constant_integer(test, &value) && !value ? NULL : test;
}

static const char *find_transposition(Transposition *found, bool takes_stores)
{
    const Band *band = found->band;
    found->across = axis_of_stores(band);
    list_each (axis, band->axes) {
        ElementList scattered = axis == found->across
                                    ? (ElementList){0}
                                    : scattered_elements(band, found->across, axis, takes_stores);
        if (scattered.count > found->staged.count && is_wide_enough(axis)) {
            found->staged = scattered;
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

static bool stores_any(ElementList elements)
{
    list_each (element, elements)
        if (element->is_stored)
            return true;
    return false;
}

/* A load of an element that is updated would wait for the store of the cell before, so few loads would be
 * under way. They are made ahead, where there is room. Returns what that needs. */
static Expr *load_updates_ahead(Transposition *plan)
{
    ElementList candidates = elements_along(plan->band, plan->across, 1), ahead = {0};
    int64_t cell_bytes = plan->cell_bytes;
    list_each (element, candidates)
        if (element->is_loaded && !access_has_stride(element->accesses.items[0], plan->down->loop, 1) &&
            !access_has_stride(element->accesses.items[0], plan->down->loop, 0) &&
            cell_bytes + type_size(element->type) <= CELL_OF_A_FULL_DEVICE) {
            list_add(&ahead, element);
            cell_bytes += type_size(element->type);
        }
    Expr *test = elements_can_be_staged(plan->band, ahead);
    if (test) {
        plan->ahead = ahead;
        plan->cell_bytes = cell_bytes;
    }
    return test;
}

/* For stores that disagree with each other. Returns what must hold, or NULL. */
static Expr *stage_stores(Transposition *plan)
{
    Transposition trial = {.band = plan->band};
    if (find_transposition(&trial, true) || !stores_any(trial.staged))
        return NULL;
    Expr *test = elements_can_be_staged(trial.band, trial.staged);
    if (!test)
        return NULL;
    *plan = trial;
    test = condition_and(test, load_updates_ahead(plan));
    return test ? test : expr_int(1);
}

const char *match_transpose(Variant *variant)
{
    Transposition *plan = variant->parameters = NEW(Transposition);
    plan->band = variant->band = band_shared(variant->kernel);
    const char *why_not = band_why_not_streaming(plan->band);
    if (why_not)
        return why_not;
    Expr *can_be_staged = stage_stores(plan);
    if (!can_be_staged && (why_not = find_transposition(plan, false)))
        return why_not;
    can_be_staged = can_be_staged ? can_be_staged : elements_can_be_staged(plan->band, plan->staged);
    if (!can_be_staged)
        return OVERLAP_UNTESTABLE;

    plan->side = plan->cell_bytes <= LARGE_TILE_CELL ? 64 : 32;
    variant_require(variant, condition_and(is_wide_enough(plan->across), is_wide_enough(plan->down)),
                    "both loops are long enough for a tile");
    variant_require(variant, plan->band->condition, WHEN_APART);
    variant_require(variant, can_be_staged, WHEN_APART);
    variant_explain(variant, "transpose: %s %s along %s %s a shared %d x %d tile, and used along %s%s",
                    elements_spelling(plan->staged), stores_any(plan->staged) ? "moved" : "read",
                    plan->down->shape->index->name, stores_any(plan->staged) ? "through" : "into", plan->side,
                    plan->side, plan->across->shape->index->name, variant_remark(variant));
    return NULL;
}
