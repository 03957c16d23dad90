/* A block takes a square of two axes. It reads with its lanes along one, and runs the body with its lanes
 * along the other:
 *
 *     for (auto tile = acc2cuda::first_tile<64>(i_count, j_count, 1); tile.exists(); tile.advance()) {
 *         tile.down([&](long i, long j, int cell) { a_tile[cell] = a[i * n + j]; });
 *         tile.across([&](long i, long j, int cell) { b[j * n + i] = a_tile[cell]; });
 *     }
 */
#include "transforms/schedules/transpose.h"

#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "transforms/analysis/values/conditions.h"
#include "transforms/schedules/aliasing.h"
#include "transforms/schedules/estimate.h"
#include "transforms/schedules/spread.h"
#include "transforms/schedules/staging.h"

enum {
    THREADS = 256,
    NARROWEST = 16,      /* an axis with fewer iterations would leave most of a tile idle */
    LARGE_TILE_CELL = 4, /* the bytes in a cell, over all arrays, up to which a tile is 64 wide */
    LARGEST_CELL = 40,
};

typedef struct {
    Band *band;
    Axis *across, *down;
    AxisList others;
    ElementList staged;
    int64_t cell_bytes;
} Transposition;

/* The axis that the stores run along, since only loads are staged; failing that, the band's choice. */
static Axis *axis_of_stores(const Band *band)
{
    list_each (axis, band->axes)
        list_each (access, band->nest->accesses)
            if (access->is_write && access_has_stride(access, axis->loop, 1))
                return axis;
    return band->axes.items[0];
}

static ElementList scattered_loads(const Band *band, const Axis *across, const Axis *down)
{
    ElementList candidates = elements_along(band, down, 1);
    ElementList loads = {0};
    list_each (element, candidates) {
        const Expr *stride = access_stride(element->accesses.items[0], across->loop);
        int64_t value = 0;
        bool is_near = stride && constant_integer(stride, &value) && value > -NARROWEST && value < NARROWEST;
        if (!element->is_stored && !is_near)
            list_add(&loads, element);
    }
    return loads;
}

/* NULL if it never is. */
static Expr *is_wide_enough(const Axis *axis)
{
    Expr *test = expr_folded(OP_GREATER_EQUAL, loop_trip_count(axis->shape), expr_int(NARROWEST));
    int64_t value = 0;
    return constant_integer(test, &value) && !value ? NULL : test;
}

static bool find_transposition(Transposition *found)
{
    const Band *band = found->band;
    found->across = axis_of_stores(band);
    list_each (axis, band->axes) {
        ElementList loads =
            axis == found->across ? (ElementList){0} : scattered_loads(band, found->across, axis);
        if (loads.count > found->staged.count && is_wide_enough(axis)) {
            found->staged = loads;
            found->down = axis;
        }
    }
    list_each (axis, band->axes)
        if (axis != found->across && axis != found->down)
            list_add(&found->others, axis);
    list_each (element, found->staged)
        found->cell_bytes += type_size(element->type);
    return found->down && is_wide_enough(found->across) && found->cell_bytes <= LARGEST_CELL;
}

/* tile.method([&](across, down, cell) { the two indices; body }) */
static Stmt *for_each_cell(const Transposition *plan, Symbol *tile, const char *method, Symbol *cell,
                           Stmt *body)
{
    SymbolList parameters = {0};
    StmtList statements = {0};
    const Axis *axes[] = {plan->across, plan->down};
    for (int i = 0; i < COUNT_OF(axes); i++) {
        const LoopShape *shape = axes[i]->shape;
        Symbol *number =
            symbol_parameter(string_format("%s_number", shape->index->name), axes[i]->count->type);
        list_add(&parameters, number);
        list_add(&statements, stmt_define(shape->index, loop_index_at(shape, expr_name(number))));
    }
    list_add(&parameters, cell);
    list_add(&statements, body);
    Expr *lambda = expr_copy(expr_lambda(parameters, NULL, stmt_block(statements)));
    return stmt_expression(expr_method_call(expr_name(tile), method, type_basic(TYPE_VOID), EXPRS(lambda)));
}

static Expr *tiling_call(const char *name, int side, ExprList arguments)
{
    return expr_invoke(expr_instantiate(expr_foreign(name, NULL), EXPRS(expr_int(side))), NULL, arguments);
}

static Stmt *tiled_body(const Transposition *plan, int side)
{
    Stmt *iteration = band_unwrap(plan->band);
    Symbol *tile = symbol_variable("tile", type_auto());
    Symbol *cell = symbol_parameter("cell", type_basic(TYPE_INT));
    StmtList statements = {0};
    StmtList loads = {0};
    list_each (element, plan->staged) {
        Symbol *cells = symbol_variable(string_format("%s_tile", element->name),
                                        type_array_of(element->type, (int64_t)side * (side + 1)));
        cells->storage = STORAGE_SHARED;
        list_add(&statements, stmt_define(cells, NULL));
        Expr *staged = expr_index(expr_name(cells), expr_name(cell));
        list_add(&loads, stmt_expression(expr_assign(staged, element->lvalue)));
        element_replace(element, staged);
    }

    Expr *layers = expr_integer(1, type_basic(TYPE_LONG));
    list_each (axis, plan->others)
        layers = expr_folded(OP_MULTIPLY, layers, expr_name(axis->count));
    Expr *layer = expr_foreign_member(expr_name(tile), "layer", type_basic(TYPE_LONG));
    Stmt *each_tile = stmt_block(STMTS(axes_define_indices(plan->others, layer),
                                       for_each_cell(plan, tile, "down", cell, stmt_sequence(loads)),
                                       for_each_cell(plan, tile, "across", cell, iteration)));
    ExprList counts = EXPRS(expr_name(plan->across->count), expr_name(plan->down->count), layers);
    list_add(&statements,
             stmt_for(stmt_define(tile, tiling_call("acc2cuda::first_tile", side, counts)),
                      expr_method_call(expr_name(tile), "exists", type_basic(TYPE_BOOL), NO_EXPRS),
                      expr_method_call(expr_name(tile), "advance", type_basic(TYPE_VOID), NO_EXPRS),
                      each_tile));
    return stmt_sequence(statements);
}

static Stmt *launch_tiles(const Transposition *plan, int side)
{
    const Band *band = plan->band;
    Kernel *kernel = band->kernel;
    unit_include(kernel->unit, "acc2cuda/tiles.cuh");
    Symbol *grid = symbol_variable("grid", type_foreign("acc2cuda::Grid", NO_EXPRS));
    Expr *value = tiling_call("acc2cuda::grid_of_tiles", side,
                              EXPRS(expr_name(plan->across->launcher_count),
                                    expr_name(plan->down->launcher_count), axes_size(band, plan->others)));
    if (kernel->results.count > 0) {
        Expr *most = expr_foreign_call("acc2cuda::reducing_blocks", NULL, EXPRS(expr_name(kernel->region)));
        value = expr_method_call(value, "at_most", grid->type, EXPRS(most));
    }
    Variant variant = {
        .suffix = "tiled", .body = tiled_body(plan, side), .grid = expr_name(grid), .most_threads = THREADS};
    return stmt_sequence(
        STMTS(band_define_counts(band), stmt_define(grid, value), variant_launch(band, &variant)));
}

Stmt *schedule_transpose(Kernel *kernel)
{
    Transposition plan = {.band = band_shared(kernel)};
    if (!band_is_streaming(plan.band) || !find_transposition(&plan))
        return NULL;
    Expr *condition = elements_can_be_staged(plan.band, plan.staged);
    if (!condition)
        return NULL;
    condition = condition_and(condition_and(is_wide_enough(plan.across), is_wide_enough(plan.down)),
                              condition_and(plan.band->condition, condition));
    int side = plan.cell_bytes <= LARGE_TILE_CELL ? 64 : 32;
    unit_report(kernel->unit, kernel->location,
                "transpose: %s read along %s into a shared %d x %d tile, and used along %s%s",
                elements_spelling(plan.staged), plan.down->shape->index->name, side, side,
                plan.across->shape->index->name, condition_remark(condition));
    return launch_if(kernel, condition, launch_tiles(&plan, side));
}
