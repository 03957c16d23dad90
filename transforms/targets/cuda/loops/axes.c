#include "transforms/targets/cuda/loops/axes.h"

#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "transforms/schedules/band/estimate.h"

Stmt *band_define_counts(const Band *band)
{
    StmtList definitions = {0};
    list_each (axis, band->axes)
        if (axis->is_fixed)
            list_insert(&definitions, 0, stmt_define(axis->launcher_count, loop_trip_count(axis->shape)));
    return stmt_sequence(definitions);
}

Expr *axes_size(const Band *band, AxisList axes)
{
    Expr *size = expr_int(1);
    list_each (axis, axes) {
        Expr *count = axis->is_fixed ? expr_name(axis->launcher_count) : loop_guess_count(band, axis->loop);
        size = expr_folded(OP_MULTIPLY, size, count);
    }
    return size;
}

AxisList axes_from(AxisList axes, int first)
{
    AxisList rest = {0};
    for (int i = first; i < axes.count; i++)
        list_add(&rest, axes.items[i]);
    return rest;
}

Stmt *axes_define_indices(AxisList axes, Expr *number)
{
    StmtList definitions = {0};
    list_each (axis, axes) {
        Expr *own = number;
        if (axis_index < axes.count - 1) {
            /* A constant divides much faster. */
            int64_t constant = 0;
            bool is_constant = constant_integer(loop_trip_count(axis->shape), &constant) && constant > 0;
            Expr *count = is_constant ? expr_int(constant) : expr_name(axis->count);
            own = expr_binary(OP_REMAINDER, expr_copy(number), count);
            number = expr_binary(OP_DIVIDE, number, expr_copy(count));
        }
        list_add(&definitions, stmt_define(axis->shape->index, loop_index_at(axis->shape, own)));
    }
    return stmt_sequence(definitions);
}
