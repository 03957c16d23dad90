/* Recognises `a[p] = b[p];`, and `old[p] = a[p]; a[p] = b[p];`. */
#include "transforms/schedules/stencil/copies.h"

#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/values/conditions.h"

enum { MOST_COPIES = 2 };

static Field *grid_of(const Pattern *pattern, const Expr *element)
{
    list_each (grid, pattern->grids)
        list_each (tap, grid->taps)
            if (tap->access->expr == element && !tap->access->is_conditional && tap_is_centred(tap) &&
                tap->access->loop == pattern->band->innermost && expr_is_pure(tap->access->expr) &&
                grid_is_known_to_host(pattern, grid))
                return grid;
    return NULL;
}

typedef struct {
    const Pattern *pattern;
    FieldList pairs; /* a target, then its source */
} Copies;

static bool is_other_write(Expr *expr, void *context)
{
    Copies *copies = context;
    Expr *written = expr_modified(expr);
    if (!written || written->kind == EXPR_NAME)
        return false;
    Field *target = grid_of(copies->pattern, written);
    Field *source =
        expr->kind == EXPR_ASSIGN && expr->op == OP_NONE ? grid_of(copies->pattern, expr->right) : NULL;
    list_add(&copies->pairs, target);
    list_add(&copies->pairs, source);
    return !target || !source;
}

/* NULL when the strides are written alike. */
static Expr *strides_agree(const Pattern *pattern, FieldList grids)
{
    Expr *agree = NULL;
    list_each (grid, grids) {
        for (int axis = 0; axis < pattern->rank - 1; axis++) {
            const Expr *first = grids.items[0]->strides[axis];
            if (!expr_equal(first, grid->strides[axis]))
                agree = condition_and(
                    agree, expr_binary(OP_EQUAL, expr_copy(first), expr_copy(grid->strides[axis])));
        }
    }
    return agree;
}

static bool are_levels(FieldList grids, const Kinship *kinship)
{
    bool is_swept = false;
    list_each (grid, grids) {
        if (grid->type->kind != grids.items[0]->type->kind || !type_is_floating(grid->type))
            return false;
        is_swept |= is_swept_into(kinship, grid->base, NULL);
    }
    return is_swept;
}

Stmt *schedule_copies(const Pattern *pattern, const Kinship *kinship)
{
    Kernel *kernel = pattern->kernel;
    Copies copies = {.pattern = pattern};
    if (kernel->results.count > 0 || stmt_any_expr(pattern->band->nest->stmt, is_other_write, &copies) ||
        copies.pairs.count > 2 * MOST_COPIES || !are_levels(copies.pairs, kinship))
        return NULL;
    unit_include(kernel->unit, "acc2cuda/stencil/box.cuh");
    const Field *first = copies.pairs.items[0];
    Stmt *box = pattern_define_box(pattern);
    Expr *grid =
        stencil_call("grid_of", NO_EXPRS, NULL, with_strides(EXPRS(expr_name(box->symbol)), pattern, first));
    ExprList arguments = EXPRS(expr_name(kernel->region), expr_name(box->symbol), grid);
    list_each (side, copies.pairs)
        list_add(&arguments, grid_origin(pattern, side));
    Expr *is_held =
        stencil_call("hold_copies", EXPRS(expr_type(first->type)), type_basic(TYPE_BOOL), arguments);
    unit_report(kernel->unit, kernel->location,
                "copy-back: the copy to '%s' is left out when it stands between two steps of a stencil",
                grid_name(first));
    Expr *is_needed = expr_unary(OP_NOT, condition_and(strides_agree(pattern, copies.pairs), is_held));
    return stmt_sequence(STMTS(box, stmt_if(is_needed, stmt_block(STMTS(kernel_fallback(kernel))), NULL)));
}
