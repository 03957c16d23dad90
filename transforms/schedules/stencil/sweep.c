/* One step of a stencil at a time, with a column of points for each thread. */
#include "transforms/schedules/band/aliasing.h"
#include "transforms/schedules/stencil/cost.h"
#include "transforms/schedules/stencil/stencil.h"

/* More planes share more loads, but in 3D the planes between two blocks then leave the second-level cache
 * before the later block reads them. A wide stencil goes on down its column, and finds them in the
 * first-level one. */
static Column column_for(const Pattern *pattern, int operations)
{
    enum { MANY_OPERATIONS = 150 };
    bool is_narrow = true;
    bool is_wide = false;
    list_each (field, pattern->fields) {
        is_narrow &= !field->is_written || type_size(field->type) <= 4;
        is_wide |= pattern->rank == 3 && field_radius(field, 0) > 2;
    }
    int planes = operations > MANY_OPERATIONS ? 1 : is_wide ? 2 : is_narrow && pattern->rank == 2 ? 6 : 4;
    return (Column){planes, is_wide ? 16 : planes};
}

static Symbol *shared_pointer(const Pattern *pattern, const Access *write)
{
    list_each (field, pattern->fields)
        if (write && !field->is_written && field->base == write->base)
            return access_pointer_parameter(pattern->band, write);
    return NULL;
}

const char *match_sweep(Variant *variant)
{
    Stencil *stencil = variant->parameters = stencil_of(variant->kernel);
    const char *why_not = stencil_why_no_sweep(stencil);
    if (why_not)
        return why_not;
    const Band *band = variant->band = stencil->pattern.band;
    const Access *write = stencil_only_effect(stencil);
    stencil->column = column_for(&stencil->pattern, pattern_operations(stencil->iteration));
    stencil->shared_pointer = shared_pointer(&stencil->pattern, write);
    variant_depends_on(variant, "its box suits a sweep");
    variant_require(variant, band->condition, WHEN_APART);
    variant_require(variant, write ? NULL : band->disjoint, WHEN_APART);
    /* No other schedule would gain on rows too short for a sweep, or on arrays that overlap. */
    if (!band->condition && unit_allows(variant->kernel->unit, OPTIMISATION_GRID))
        variant->next = SCHEDULE_GRID;
    explain_stencil(variant, stencil);
    return NULL;
}
