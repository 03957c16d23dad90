/* Offers a copy between two steps to the runtime, which leaves nothing to launch if it takes it. */
#include "transforms/schedules/stencil/copy_back.h"
#include "ast/edit/build.h"
#include "transforms/analysis/values/conditions.h"
#include "transforms/targets/cuda/code/launch.h"
#include "transforms/targets/cuda/stencil/boxes.h"

Launch emit_copy_back(const Variant *variant, StmtList parts)
{
    (void)parts;
    const Copies *copies = variant->parameters;
    const Pattern *pattern = copies->pattern;
    unit_include(variant->kernel->unit, "acc2cuda/stencil/box.cuh");
    const Field *first = copies->pairs.items[0];
    Stmt *box = pattern_define_box(pattern);
    Expr *layout =
        stencil_call("grid_of", NO_EXPRS, NULL, with_strides(EXPRS(expr_name(box->symbol)), pattern, first));
    ExprList arguments = EXPRS(expr_name(variant->kernel->region), expr_name(box->symbol), layout);
    list_each (side, copies->pairs)
        list_add(&arguments, field_origin(pattern, side));
    Expr *is_held =
        stencil_call("hold_copies", EXPRS(expr_type(first->type)), type_basic(TYPE_BOOL), arguments);
    return (Launch){.setup = box, .test = condition_and(expr_copy(variant->guard), is_held)};
}
