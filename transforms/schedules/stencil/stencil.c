#include "transforms/schedules/stencil/stencil.h"

static const Field *widest_field(const Pattern *pattern)
{
    const Field *widest = pattern->fields.items[0];
    list_each (field, pattern->fields)
        if (field_points(field) > field_points(widest))
            widest = field;
    return widest;
}

static bool has_hints(const Pattern *pattern)
{
    const Options *options = &pattern->kernel->unit->options;
    for (int axis = 0; axis < pattern->rank; axis++) {
        const LoopPlan *plan = pattern->axes[axis]->stmt->plan;
        if (plan->tile || plan->chunk)
            return true;
    }
    return options->shared_planes || options->prefer_registers || options->prefer_l1;
}

Stencil *stencil_of(Kernel *kernel)
{
    if (kernel->stencil)
        return kernel->stencil;
    Stencil *stencil = kernel->stencil = NEW(Stencil);
    stencil->no_stencil = stencil->no_pattern = pattern_find(kernel, &stencil->pattern);
    if (!stencil->no_pattern && field_points(widest_field(&stencil->pattern)) <= 1)
        stencil->no_stencil = "it reads no neighbours";
    if (stencil->no_stencil)
        return stencil;

    /* These two need the loops. */
    stencil->not_a_step =
        kernel->not_deferred ? kernel->not_deferred : step_find(&stencil->pattern, &stencil->step);
    stencil->was_hinted = has_hints(&stencil->pattern);
    stencil->iteration = band_unwrap(stencil->pattern.band);
    return stencil;
}

void explain_stencil(Variant *variant, const Stencil *stencil)
{
    const Field *field = widest_field(&stencil->pattern);
    variant_explain(variant, "stencil: %dD, %d points of '%s' within radius %d%s", stencil->pattern.rank,
                    field_points(field), field_name(field), field_largest_radius(field),
                    stencil->was_hinted ? "; its own tiles take the place of those that were suggested" : "");
}

const char *stencil_why_no_sweep(const Stencil *stencil)
{
    if (stencil->no_stencil)
        return stencil->no_stencil;
    if (stencil->pattern.rank == 1)
        return "it has one dimension";
    return stencil_only_effect(stencil) || stencil->pattern.band->disjoint ? NULL : OVERLAP_UNTESTABLE;
}

const Access *stencil_only_effect(const Stencil *stencil)
{
    const Pattern *pattern = &stencil->pattern;
    const Access *write = NULL;
    list_each (access, pattern->band->nest->accesses) {
        if (access->is_write && (write || access->loop != pattern->band->innermost))
            return NULL;
        write = access->is_write ? access : write;
    }
    return pattern->kernel->results.count == 0 ? write : NULL;
}
