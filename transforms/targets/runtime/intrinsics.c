#include "transforms/targets/runtime/intrinsics.h"

#include "ast/walk.h"
#include "transforms/targets/runtime/data_calls.h"
#include "transforms/targets/runtime/operators.h"

/* A header is left out where acc2cuda/runtime.cuh includes it, or the template that the intrinsic serves. */
static const struct {
    const char *name, *header;
} intrinsics[INTRINSIC_COUNT] = {
    [INTRINSIC_COUNT_BELOW] = {"acc2cuda::count::below"},
    [INTRINSIC_COUNT_UP_TO] = {"acc2cuda::count::up_to"},
    [INTRINSIC_COUNT_ABOVE] = {"acc2cuda::count::above"},
    [INTRINSIC_COUNT_DOWN_TO] = {"acc2cuda::count::down_to"},
    [INTRINSIC_COUNT_UNTIL] = {"acc2cuda::count::until"},
    [INTRINSIC_WHOLE_BOUND] = {"acc2cuda::count::whole"},
    [INTRINSIC_ALLOCATION_HOLDS] = {"acc2cuda::overlap::holds", "acc2cuda/overlap.cuh"},
    [INTRINSIC_ALLOCATION_BEGIN] = {"acc2cuda::overlap::begin", "acc2cuda/overlap.cuh"},
    [INTRINSIC_ALLOCATION_END] = {"acc2cuda::overlap::end", "acc2cuda/overlap.cuh"},
    [INTRINSIC_RANGES_MEET] = {"acc2cuda::overlap::ranges_meet", "acc2cuda/overlap.cuh"},
    [INTRINSIC_SHARE_ALLOCATION] = {"acc2cuda::overlap::share_allocation", "acc2cuda/overlap.cuh"},
    [INTRINSIC_REGION] = {"acc2cuda_region"},
    [INTRINSIC_CURRENT_VALUE] = {"acc2cuda::value"},
    [INTRINSIC_CURRENT_BOUND] = {"acc2cuda::bound"},
    [INTRINSIC_DEVICE_POINTER] = {"acc2cuda::device"},
    [INTRINSIC_DEVICE_POINTER_IF_PRESENT] = {"acc2cuda::device_if_present"},
    [INTRINSIC_DEVICE_POINTER_BESIDE] = {"acc2cuda::device_beside", "acc2cuda/pointers.cuh"},
    [INTRINSIC_HOST_POINTER] = {"acc2cuda::host_pointer", "acc2cuda/pointers.cuh"},
    [INTRINSIC_DEVICE_SCALAR] = {"acc2cuda_scalar"},
    [INTRINSIC_SNAPSHOT] = {"acc2cuda_snapshot"},
    [INTRINSIC_REGION_MEMORY] = {"acc2cuda_region_memory"},
    [INTRINSIC_FOLLOW] = {"acc2cuda_follow"},
    [INTRINSIC_FOLLOW_SECTION] = {"acc2cuda_follow_section"},
    [INTRINSIC_REQUIRE_MEMBER] = {"acc2cuda_require_member"},
    [INTRINSIC_REQUIRE_APART] = {"acc2cuda::require_apart", "acc2cuda/aliases.cuh"},
    [INTRINSIC_REQUIRE_UNATTACHED] = {"acc2cuda_require_unattached"},
    [INTRINSIC_REQUIRE_ONE_NAME] = {"acc2cuda_require_one_name"},
    [INTRINSIC_DEFERRAL] = {"acc2cuda::DeferWaits", "acc2cuda/deferral.cuh"},
    [INTRINSIC_DEFER_BEGIN] = {"acc2cuda_defer_begin"},
    [INTRINSIC_DEFER_END] = {"acc2cuda_defer_end"},
    [INTRINSIC_WAIT_NOW] = {"acc2cuda::WaitNow", "acc2cuda/deferral.cuh"},
    [INTRINSIC_IS_FEW] = {"acc2cuda::is_few", "acc2cuda/grid.cuh"},
    [INTRINSIC_TYPICAL_ROW] = {"acc2cuda::typical_row", "acc2cuda/grid.cuh"},
    [INTRINSIC_MARK] = {"acc2cuda::stencil::mark"},
    [INTRINSIC_IS_IN_CORE] = {"is_in_core"},
    [INTRINSIC_DIVISOR] = {"acc2cuda::stencil::Divisor"},
    [INTRINSIC_DIVISOR_OF] = {"acc2cuda::stencil::divisor"},
    [INTRINSIC_DIVIDE] = {"acc2cuda::stencil::divide"},
};

const char *intrinsic_name(Unit *unit, Intrinsic intrinsic)
{
    if (!intrinsics[intrinsic].name)
        internal_error("the runtime has no name for '%s'", intrinsic_spelling(intrinsic));
    if (intrinsics[intrinsic].header)
        unit_include(unit, intrinsics[intrinsic].header);
    return intrinsics[intrinsic].name;
}

static bool name_intrinsic(Expr **slot, void *unit)
{
    Expr *expr = *slot;
    if (expr->intrinsic == INTRINSIC_DATA_FLAGS)
        expr->text = data_flags_name((unsigned)expr->integer);
    else if (expr->intrinsic == INTRINSIC_SHARE_IDENTITY || expr->intrinsic == INTRINSIC_SHARE_APPLY)
        expr->text = operator_function_name(unit, expr->intrinsic, (Combiner)expr->integer);
    else if (expr->intrinsic)
        expr->text = intrinsic_name(unit, expr->intrinsic);
    expr->intrinsic = INTRINSIC_NONE;
    return true;
}

void name_intrinsics(Unit *unit)
{
    walk_stmt(&unit->root, &(Visitor){.expr = name_intrinsic, .context = unit});
}
