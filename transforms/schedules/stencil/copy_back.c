/* Recognises `a[p] = b[p];`, and `old[p] = a[p]; a[p] = b[p];`. */
#include "transforms/schedules/stencil/copy_back.h"

#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "runtime/include/acc2cuda/constants.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/values/conditions.h"
#include "transforms/optimise/time_levels.h"
#include "transforms/program/program.h"
#include "transforms/schedules/stencil/stencil.h"

static Field *field_of(const Pattern *pattern, const Expr *element)
{
    list_each (field, pattern->fields)
        list_each (tap, field->taps)
            if (tap->access->expr == element && !tap->access->is_conditional && tap_is_centred(tap) &&
                tap->access->loop == pattern->band->innermost && expr_is_pure(tap->access->expr) &&
                field_is_known_to_host(pattern, field))
                return field;
    return NULL;
}

static bool is_other_write(Expr *expr, void *context)
{
    Copies *copies = context;
    Expr *written = expr_modified(expr);
    if (!written || written->kind == EXPR_NAME)
        return false;
    Field *target = field_of(copies->pattern, written);
    Field *source =
        expr->kind == EXPR_ASSIGN && expr->op == OP_NONE ? field_of(copies->pattern, expr->right) : NULL;
    list_add(&copies->pairs, target);
    list_add(&copies->pairs, source);
    return !target || !source;
}

/* NULL when the strides are written alike. */
static Expr *strides_agree(const Pattern *pattern, FieldList fields)
{
    Expr *agree = NULL;
    list_each (field, fields) {
        for (int axis = 0; axis < pattern->rank - 1; axis++) {
            const Expr *first = fields.items[0]->strides[axis];
            if (!expr_equal(first, field->strides[axis]))
                agree = condition_and(
                    agree, expr_binary(OP_EQUAL, expr_copy(first), expr_copy(field->strides[axis])));
        }
    }
    return agree;
}

static bool are_levels(FieldList fields, const TimeLevels *levels)
{
    bool is_swept = false;
    list_each (field, fields) {
        if (field->type->kind != fields.items[0]->type->kind || !type_suits_levels(field->type))
            return false;
        is_swept |= is_swept_into(levels, field->base, NULL);
    }
    return is_swept;
}

const char *match_copy_back(Variant *variant)
{
    Kernel *kernel = variant->kernel;
    const Stencil *stencil = stencil_of(kernel);
    if (stencil->no_pattern)
        return stencil->no_pattern;
    Copies *copies = variant->parameters = NEW(Copies);
    copies->pattern = &stencil->pattern;
    if (!stencil->no_stencil || kernel->results.count > 0 ||
        effects_of_stmt(kernel->body).has_unknown_effects ||
        stmt_any_expr(stencil->pattern.band->nest->stmt, is_other_write, copies) ||
        copies->pairs.count > 2 * ACC2CUDA_STENCIL_COPIES)
        return "it does not just copy one or two arrays";
    if (kernel->not_deferred || !unit_allows(kernel->unit, OPTIMISATION_COPY_BACK))
        return kernel->not_deferred ? kernel->not_deferred : "it is disabled";
    if (!are_levels(copies->pairs, kernel->program->time_levels))
        return "no stencil sweeps what it copies";

    variant->band = stencil->pattern.band;
    variant_require(variant, strides_agree(copies->pattern, copies->pairs), "its arrays have one shape");
    variant_depends_on(variant, "the runtime holds a step that it follows");
    variant_explain(variant,
                    "copy-back: the copy to '%s' is left out when it stands between two steps of a stencil",
                    field_name(copies->pairs.items[0]));
    return NULL;
}
