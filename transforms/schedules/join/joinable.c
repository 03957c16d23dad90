/* A kernel can be joined if it is a plain parallel loop that reaches memory only through its pointer
 * parameters. The runtime then knows all that it touches. */
#include "transforms/schedules/join/joinable.h"

#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/walk.h"
#include "transforms/analysis/dependence/bounds.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/schedules/band/estimate.h"

const Variant *expected_variant(const Kernel *kernel)
{
    const Variant *first = kernel->variants.items[0];
    return first->schedule == SCHEDULE_CHECKED ? expected_variant(first->parts.items[0]) : first;
}

int band_long_axes(const Band *band)
{
    int count = 0;
    list_each (axis, band->axes)
        count += !loop_is_short(axis->loop);
    return count;
}

/* The runtime holds one thing at a time, so a launch that it lets go of must not be held again. */
static bool may_be_held(const Kernel *kernel)
{
    list_each (variant, kernel->variants) {
        if (variant->schedule == SCHEDULE_STAGE || variant_is_fused_in_time(variant))
            return true;
        list_each (part, variant->parts)
            if (may_be_held(part))
                return true;
    }
    return false;
}

static bool is_wrongly_marked(Stmt *stmt, void *unused)
{
    (void)unused;
    return stmt->plan && stmt->plan->has_drawn_warning;
}

/* A routine names its globals, which another member may reach through a pointer. */
static bool names_only_its_own(const Kernel *kernel, SymbolList variables)
{
    list_each (variable, variables)
        if (!list_has(kernel->parameters, variable) && !kernel_has_result(kernel, variable) &&
            !type_is_const(variable->type))
            return false;
    return true;
}

static bool has_plain_effects(const Kernel *kernel)
{
    Effects effects = effects_of_stmt(kernel->body);
    return names_only_its_own(kernel, effects.read) && names_only_its_own(kernel, effects.written) &&
           !effects.writes_pointers && !effects.finds_pointers && !effects.keeps_addresses &&
           !effects.observes_addresses && !effects.has_atomics && !effects.has_unknown_effects &&
           !effects.jumps;
}

static bool host_can_evaluate(Expr *expr, void *kernel)
{
    return kernel_host_can_evaluate(kernel, expr);
}

Assumptions launcher_assumptions(Kernel *kernel)
{
    return (Assumptions){.can_test = host_can_evaluate, .context = kernel};
}

/* The long loops must be the outermost, with counts that the launcher knows. */
static bool find_loops(Joinable *joinable, const Band *band)
{
    joinable->rank = band_long_axes(band);
    joinable->fastest = -1;
    list_each (axis, band->axes) {
        if (loop_is_short(axis->loop))
            continue;
        Expr *count = expr_cast(loop_trip_count(axis->shape), type_basic(TYPE_DOUBLE));
        if (axis->loop->depth >= joinable->rank || !axis->is_fixed ||
            !launcher_may_evaluate(joinable->kernel, loop_trip_count(axis->shape)))
            return false;
        joinable->fastest = joinable->fastest < 0 ? axis->loop->depth : joinable->fastest;
        joinable->iterations =
            joinable->iterations ? expr_binary(OP_MULTIPLY, joinable->iterations, count) : count;
    }
    return joinable->rank > 0;
}

static bool find_uses(Joinable *joinable)
{
    const Kernel *kernel = joinable->kernel;
    const Nest *nest = nest_analyse(kernel->body);
    int count = kernel->parameters.count;
    joinable->uses.items = NEW_ARRAY(ParameterUse, count);
    joinable->uses.count = joinable->uses.capacity = count;
    list_each (access, nest->accesses) {
        int index = list_index(kernel->parameters, access->variable);
        if (index < 0 || access->is_through_table)
            return false;
        joinable->uses.items[index].is_followed = access->variable->type->kind == TYPE_POINTER;
        joinable->uses.items[index].is_written |= access->is_write;
    }
    list_each (parameter, kernel->parameters) {
        ParameterUse *use = &joinable->uses.items[parameter_index];
        Bounds bounds;
        /* Wider ones could meet whatever array happens to lie next. */
        if (!use->is_followed || !type_is_complete(parameter->type->base) ||
            bounds_of(nest, parameter, &bounds) || !bounds.is_exact ||
            !launcher_may_evaluate(kernel, bounds.first) || !launcher_may_evaluate(kernel, bounds.count))
            continue;
        use->first = bounds.first;
        use->count = bounds.count;
    }
    return !nest->opaque;
}

Joinable *joinable_of(Kernel *kernel)
{
    const Variant *expected = expected_variant(kernel);
    Schedule schedule = expected->schedule;
    if ((schedule != SCHEDULE_VECTORISE && schedule != SCHEDULE_GRID && schedule != SCHEDULE_SWEEP &&
         schedule != SCHEDULE_ROW_SUMS) ||
        kernel->has_own_scalars || kernel->is_wavefront || may_be_held(kernel) ||
        stmt_any(expected->kernel->body, is_wrongly_marked, NULL) || !has_plain_effects(kernel))
        return NULL;
    Joinable *joinable = NEW(Joinable);
    *joinable = (Joinable){.kernel = kernel, .expected = expected};
    return find_loops(joinable, expected->band) && find_uses(joinable) ? joinable : NULL;
}
