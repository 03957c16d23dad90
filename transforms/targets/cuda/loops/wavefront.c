/* The launcher goes through the diagonals of tiles, and a block sweeps one tile:
 *
 *     __shared__ int cost_tile[66 * 66];
 *     acc2cuda::sweep_tile<64>(i_count, j_count, diagonal,
 *         [&](long i_number, long j_number, int row, int column, int cell) {
 *             cost_tile[cell] = f(cost_tile[cell - 66], cost_tile[cell - 1], a_tile[row]);
 *         },
 *         acc2cuda::staged_table<...>(cost_tile, cost + width + 1, width, 1), acc2cuda::staged_rows(a_tile,
 * a, 1));
 */
#include "transforms/schedules/wavefront/wavefront.h"
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/walk.h"
#include "transforms/analysis/values/unused.h"
#include "transforms/schedules/band/band.h"
#include "transforms/targets/cuda/code/launch.h"
#include "transforms/targets/cuda/code/results.h"
#include "transforms/targets/cuda/loops/choices.h"

/* Where a cell lies in its tile. */
typedef struct {
    Symbol *row, *column, *cell;
} Place;

static Expr *tile_call(const char *name, int side, Type *result, ExprList arguments)
{
    return expr_invoke(expr_instantiate(expr_foreign(name, NULL), EXPRS(expr_labelled("side", side))), result,
                       arguments);
}

static Expr *staged_subscript(const Table *table, TableUse use, Place place, TileShape shape)
{
    if (!table->down_step || !table->across_step)
        return expr_name(table->down_step ? place.row : place.column);
    int distance = table_use_distance(use, shape);
    return expr_folded(distance < 0 ? OP_SUBTRACT : OP_ADD, expr_name(place.cell),
                       expr_int(distance < 0 ? -distance : distance));
}

/* Declares its tile, makes the cells use that, and returns what moves it. */
static Expr *stage(const Table *table, Place place, TileShape shape, StmtList *declarations)
{
    Symbol *tile = symbol_variable(string_format("%s_tile", table->name),
                                   type_array_of(table->type, table_cells(table, shape)));
    tile->storage = STORAGE_SHARED;
    list_add(declarations, stmt_define(tile, NULL));
    list_each (use, table->uses)
        *use.lvalue = *expr_index(expr_name(tile), staged_subscript(table, use, place, shape));
    ExprList arguments = EXPRS(expr_decayed(expr_name(tile)), expr_copy(table->first),
                               expr_copy(table->down_step), expr_copy(table->across_step));
    if (!table->down_step || !table->across_step)
        return expr_foreign_call(table->down_step ? "acc2cuda::staged_rows" : "acc2cuda::staged_columns",
                                 NULL, arguments);
    ExprList traits = EXPRS(expr_labelled("reads", table->reads), expr_labelled("written", table->is_written),
                            expr_labelled("transposed", table->is_transposed));
    return expr_invoke(expr_instantiate(expr_foreign("acc2cuda::staged_table", NULL), traits), NULL,
                       arguments);
}

static Expr *cell_lambda(const Wavefront *wavefront, Place place, Symbol *columns)
{
    SymbolList parameters = {0};
    StmtList statements = {0};
    const LoopShape *shapes[] = {&wavefront->outer->shape, &wavefront->inner->shape};
    for (int i = 0; i < COUNT_OF(shapes); i++) {
        Symbol *number =
            symbol_parameter(string_format("%s_number", shapes[i]->index->name), type_basic(TYPE_LONG));
        list_add(&parameters, number);
        list_add(&statements, stmt_define(shapes[i]->index, loop_index_at(shapes[i], expr_name(number))));
    }
    if (wavefront->scalars) {
        Expr *before = expr_binary(OP_MULTIPLY, expr_name(parameters.items[0]), expr_name(columns));
        list_add(&statements, stmt_define(wavefront->scalars->number,
                                          expr_binary(OP_ADD, before, expr_name(parameters.items[1]))));
    }
    list_add(&parameters, place.row);
    list_add(&parameters, place.column);
    list_add(&parameters, place.cell);
    list_each (temporary, wavefront->temporaries)
        list_add(&statements, temporary);
    list_add(&statements, loop_iteration(wavefront->inner->stmt));
    Stmt *body = stmt_block(statements);
    remove_unused_variables(&body);
    return expr_lambda(parameters, NULL, body);
}

static Expr *tiles_of(const WavefrontPlan *plan, SymbolList position)
{
    return tile_call(plan->tile.is_slanted ? "acc2cuda::slanted_diagonals" : "acc2cuda::diagonals",
                     plan->tile.side, NULL,
                     EXPRS(expr_name(position.items[0]), expr_name(position.items[1])));
}

/* `position` has the two counts and the diagonal. */
static Stmt *tile_body(const WavefrontPlan *plan, const Results *results, SymbolList position,
                       const Map *allocations)
{
    Type *number = type_basic(TYPE_INT);
    Place place = {symbol_parameter("row", number), symbol_parameter("column", number),
                   symbol_parameter("cell", number)};
    StmtList statements = STMTS(results_declare(results));
    ExprList arguments = kernel_arguments(position);
    list_each (table, plan->tables) {
        Expr *staged = stage(table, place, plan->tile, &statements);
        Symbol *allocation = map_get(allocations, table);
        list_add(&arguments, allocation
                                 ? expr_method_call(staged, "within", NULL, EXPRS(expr_name(allocation)))
                                 : staged);
    }
    list_insert(&arguments, position.count, cell_lambda(&plan->wavefront, place, position.items[1]));
    const char *sweeper = plan->tile.is_slanted ? "acc2cuda::sweep_slanted_tile" : "acc2cuda::sweep_tile";
    Stmt *sweep = stmt_expression(tile_call(sweeper, plan->tile.side, type_basic(TYPE_VOID), arguments));
    return stmt_block(STMTS(stmt_sequence(statements), sweep, results_finish(results)));
}

static Stmt *with_choices(const WavefrontPlan *plan, Stmt *tile, SymbolList position, Symbol *workspace)
{
    const Scan *scalars = plan->wavefront.scalars;
    ExprList place = EXPRS(expr_name(workspace), tiles_of(plan, position), expr_name(list_last(position)));
    return stmt_block(STMTS(stmt_sequence(define_scan_variables(scalars)), stmt_sequence(tile->statements),
                            gather_choices(scalars, "acc2cuda::gather_tiles", place)));
}

/* Every launch adds to the same totals, so their places and the workspace are asked for once. */
static ExprList define_result_arguments(const Results *results, const Expr *most_blocks, StmtList *code)
{
    SymbolList parameters = results_parameters(results, (SymbolList){0});
    ExprList values = results_arguments(results, NO_EXPRS, most_blocks), names = {0};
    list_each (parameter, parameters) {
        Symbol *variable = symbol_variable(parameter->name, parameter->type);
        list_add(code, stmt_define(variable, values.items[parameter_index]));
        list_add(&names, expr_name(variable));
    }
    return names;
}

/* Looks up the allocation of each table that is read in doubt, and tests that it is known. */
static Map find_allocations(const Variant *variant, Launch *launch, SymbolList *parameters)
{
    const WavefrontPlan *plan = variant->parameters;
    Map allocations = {0};
    list_each (table, plan->tables) {
        if (!table->is_read_in_doubt)
            continue;
        Symbol *allocation = symbol_variable(string_format("%s_allocation", table->name),
                                             type_foreign("acc2cuda::Allocation", NO_EXPRS));
        launch->setup = stmt_sequence(STMTS(launch->setup, stmt_define(allocation, NULL)));
        Expr *is_found = expr_method_call(expr_name(allocation), "find", type_basic(TYPE_BOOL),
                                          EXPRS(expr_name(variant->kernel->region), expr_copy(table->first)));
        launch->test = expr_folded(OP_AND, launch->test ? launch->test : expr_copy(variant->guard), is_found);
        map_put(&allocations, table, allocation);
        list_add(parameters, allocation);
    }
    return allocations;
}

Launch emit_wavefront(const Variant *variant, StmtList parts)
{
    (void)parts;
    const WavefrontPlan *plan = variant->parameters;
    Kernel kernel = *variant->kernel;
    kernel.not_deferred = NULL; /* each diagonal follows another */
    unit_include(kernel.unit,
                 plan->tile.is_slanted ? "acc2cuda/slanted_wavefront.cuh" : "acc2cuda/wavefront.cuh");

    Type *wide = type_basic(TYPE_LONG);
    StmtList code = {0};
    SymbolList position = {0}, parameters = {0};
    const LoopShape *shapes[] = {&plan->wavefront.outer->shape, &plan->wavefront.inner->shape};
    for (int i = 0; i < COUNT_OF(shapes); i++) {
        list_add(&position, symbol_variable(string_format("%s_count", shapes[i]->index->name), wide));
        list_add(&code, stmt_define(list_last(position), loop_trip_count(shapes[i])));
    }
    Symbol *tiles = symbol_variable("tiles", type_auto()), *diagonal = symbol_variable("diagonal", wide);
    list_add(&code, stmt_define(tiles, tiles_of(plan, position)));
    list_add(&position, diagonal);
    list_each (parameter, kernel.parameters)
        list_add(&parameters, parameter);
    Launch launch = {0};
    Map allocations = find_allocations(variant, &launch, &parameters);
    list_each (parameter, position)
        list_add(&parameters, parameter);

    Results results = results_in_place(&kernel);
    Stmt *body = tile_body(plan, &results, position, &allocations);
    if (plan->wavefront.scalars) {
        unit_include(kernel.unit, "acc2cuda/wavefront_choices.cuh");
        Expr *rows = expr_foreign_member(expr_name(tiles), "down", wide);
        Expr *memory = workspace_for_choices(plan->wavefront.scalars, &kernel, rows);
        list_add(&parameters, symbol_variable("workspace", memory->type));
        list_add(&code, stmt_define(list_last(parameters), memory));
        body = with_choices(plan, body, position, list_last(parameters));
    }
    Symbol *function = kernel_define(&kernel, schedule_name(variant->schedule),
                                     results_parameters(&results, parameters), body);
    function->launch_bounds = EXPRS(expr_int(plan->tile.side));
    Type *blocks = type_basic(TYPE_UNSIGNED_INT);
    ExprList arguments = kernel_arguments(parameters);
    ExprList totals = define_result_arguments(
        &results, expr_method_call(expr_name(tiles), "longest", blocks, NO_EXPRS), &code);
    list_each (total, totals)
        list_add(&arguments, total);
    Expr *grid = expr_method_call(expr_name(tiles), "length", blocks, EXPRS(expr_name(diagonal)));
    Stmt *each =
        kernel_launch(&kernel, expr_name(function), grid, expr_int(plan->tile.side), NULL, arguments);
    list_add(&code, stmt_counting(diagonal, expr_int(0),
                                  expr_method_call(expr_name(tiles), "count", wide, NO_EXPRS), NULL, each));
    launch.code = stmt_sequence(code);
    return launch;
}
