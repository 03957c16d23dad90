/* A stencil as one step of a time loop. The loop runs on the host as it was written, and the runtime, which
 * knows from the addresses whether steps follow on from each other, may hold a step back to fuse it with the
 * next. The variant's part runs a step that the runtime does not take. */
#include "ast/edit/clone.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/schedules/band/aliasing.h"
#include "transforms/schedules/stencil/stencil.h"

static const char *plan_fusion(Stencil *stencil)
{
    const Kernel *kernel = stencil->pattern.kernel;
    if (!unit_allows(kernel->unit, OPTIMISATION_TIME_FUSION))
        return "time-fusion is disabled";
    if (stencil->not_a_step)
        return stencil->not_a_step;
    if (kernel->results.count > 0)
        return string_format("each step reduces '%s'", kernel->results.items[0].variable->name);
    /* The function takes the very nodes that the accesses point to, and the sweep a copy. */
    Stmt *iteration = stencil->iteration;
    stencil->iteration = clone_stmt(iteration, NULL);
    const char *why_not = update_make(&stencil->step, iteration, &stencil->update);
    return why_not ? why_not : tiling_choose(&stencil->step, stencil->update.operations, &stencil->tiling);
}

/* The parameter that leads to this field and to nothing else; or NULL. */
static Symbol *own_pointer(const Stencil *stencil, const Field *field)
{
    Symbol *pointer = access_pointer_parameter(stencil->pattern.band, field->taps.items[0]->access);
    list_each (other, stencil->pattern.fields)
        if (other != field && other->base == field->base)
            return NULL;
    return pointer;
}

static void plan_alternation(Stencil *stencil)
{
    const TimeStep *step = &stencil->step;
    if (stencil->not_a_step || step->previous || !step->is_copied_back ||
        !unit_allows(stencil->pattern.kernel->unit, OPTIMISATION_COPY_BACK) ||
        effects_of_stmt(stencil->pattern.kernel->body).observes_addresses)
        return;
    stencil->target = own_pointer(stencil, step->target);
    stencil->source = stencil->target ? own_pointer(stencil, step->source) : NULL;
}

static void note_time_loop(Variant *variant, const Stencil *stencil)
{
    Location location = variant->kernel->location;
    const TimeStep *step = &stencil->step;
    const Tiling *tiling = &stencil->tiling;
    if (stencil->not_fused) {
        report_add(&variant->notes, location, "time-fusion: not done, because %s", stencil->not_fused);
        if (stencil->source)
            variant_explain(variant, "copy-back: '%s' and '%s' change places instead of being copied",
                            stencil->source->name, stencil->target->name);
        return;
    }
    const char *tile = step->pattern->rank == 3 ? string_format("tiles of %d x %d", 32 * tiling->width,
                                                                tiling->warps * tiling->rows)
                                                : string_format("strips of %d", 32 * tiling->width);
    const char *previous =
        step->previous ? string_format(", and '%s' the one before", field_name(step->previous)) : "";
    variant_explain(variant,
                    "time-fusion: up to %d steps a pass, on %s, while '%s' holds the last step's result%s",
                    tiling->depth, tile, field_name(step->source), previous);
}

const char *match_time_step(Variant *variant)
{
    Kernel *kernel = variant->kernel;
    Stencil *stencil = variant->parameters = stencil_of(kernel);
    if (stencil->no_stencil)
        return stencil->no_stencil;
    stencil->not_fused = plan_fusion(stencil);
    plan_alternation(stencil);
    bool is_in_time_loop = !stencil->not_fused || stencil->source;
    if (is_in_time_loop || !kernel->not_deferred || !stencil_why_no_sweep(stencil)) {
        explain_stencil(variant, stencil);
        note_time_loop(variant, stencil);
    }
    if (!is_in_time_loop)
        return stencil->not_fused;

    Kernel *alone = kernel_with_body(kernel, NULL, kernel->body);
    alone->nest = kernel->nest;
    alone->stencil = stencil;
    alone->first_schedule = variant->next;
    list_add(&variant->parts, alone);
    variant->has_spare_parts = true;
    variant->band = stencil->pattern.band;
    return NULL;
}
