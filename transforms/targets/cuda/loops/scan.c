/* A loop with running values goes through acc2cuda/scan.cuh, and its choices through choices.cuh:
 *
 *     int k = 0, place = 0, best_chosen = -1;
 *     float best = acc2cuda::Max::identity<float>();
 *     acc2cuda::scan<23>(count, board, slice, body, [&] { *k_home = k; }, acc2cuda::counting<0>(k, k_home));
 *     acc2cuda::gather(workspace, [&] { if (best_chosen >= 0 && best > *best_home) ... },
 *                      acc2cuda::gathered<acc2cuda::FirstGreatest>(best_chosen, best, place));
 */
#include "transforms/schedules/loops/scan.h"
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/walk.h"
#include "runtime/include/acc2cuda/constants.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/offload/reductions/shares.h"
#include "transforms/schedules/band/band.h"
#include "transforms/targets/cuda/code/launch.h"
#include "transforms/targets/cuda/loops/choices.h"
#include "transforms/targets/runtime/operators.h"

/* On each multiprocessor, so that some load while others wait. */
enum { LIGHT_BLOCKS = 4 };

typedef struct {
    const Kernel *kernel;
    const ScanPlan *plan;
    const Scan *scan;
    Symbol *count, *board, *workspace; /* the kernel's parameters; the last two may be NULL */
} Builder;

static Expr *rounds(const Builder *builder)
{
    return expr_labelled("rounds", builder->plan->rounds);
}

/* [&](number) { the indices; code } */
static Expr *for_one_iteration(const Scan *scan, Stmt *code)
{
    StmtList statements = {0};
    Expr *number = expr_name(scan->number);
    for (int i = scan->loops.count - 1; i >= 0; i--) {
        const LoopShape *shape = &scan->loops.items[i];
        Expr *own = i ? expr_binary(OP_REMAINDER, expr_copy(number), loop_trip_count(shape)) : number;
        if (stmt_mentions(code, shape->index))
            list_insert(&statements, 0, stmt_define(shape->index, loop_index_at(shape, own)));
        number = expr_binary(OP_DIVIDE, number, loop_trip_count(shape));
    }
    Stmt *iteration = loop_iteration(&(Stmt){.body = code});
    list_add(&statements, iteration->kind == STMT_BLOCK ? stmt_sequence(iteration->statements) : iteration);
    SymbolList parameters = {0};
    list_add(&parameters, scan->number);
    return expr_copy(expr_lambda(parameters, NULL, stmt_block(statements)));
}

/* The slice loads each held element into shared memory, where the body finds it. */
static Stmt *with_held_elements(const Builder *builder, Stmt *code, bool loads)
{
    StmtList statements = {0};
    list_each (held, builder->scan->held) {
        Expr *place = expr_invoke(
            expr_instantiate(expr_foreign("acc2cuda::held", NULL),
                             EXPRS(expr_type(held.own->type), rounds(builder), expr_int(held_index))),
            type_pointer_to(held.own->type), EXPRS(expr_name(builder->scan->number)));
        place = expr_unary(OP_DEREFERENCE, place);
        if (loads)
            list_add(&statements, stmt_expression(expr_assign(expr_copy(place), expr_copy(held.element))));
        if (stmt_mentions(code, held.own))
            list_add(&statements, stmt_define(held.own, place));
    }
    list_add(&statements, code);
    return statements.count > 1 ? stmt_block(statements) : code;
}

static Stmt *run_scan(const Builder *builder)
{
    const Scan *scan = builder->scan;
    StmtList stores = {0};
    list_each (running, scan->running)
        if (!running.address)
            list_add(&stores, store_at_home(scan, running.variable, expr_name(running.variable)));
    Expr *slice = for_one_iteration(scan, with_held_elements(builder, scan->slice, true));
    Expr *body = for_one_iteration(scan, with_held_elements(builder, scan->body, false));
    ExprList arguments =
        EXPRS(expr_name(builder->count), expr_name(builder->board), slice, body, action_of(stores));
    list_each (running, scan->running) {
        Expr *first =
            running.address ? running.address : expr_unary(OP_ADDRESS, home_of(scan, running.variable));
        ExprList where = EXPRS(expr_name(running.variable), first);
        Expr *position = expr_int(running_index), *op = expr_type(reduction_operator_type(running.op));
        list_add(&arguments,
                 running.counts_by_one
                     ? call_template("acc2cuda::counting", EXPRS(position), where)
                     : call_template("acc2cuda::running", EXPRS(op, rounds(builder), position), where));
    }
    Expr *is_in_place = scan->held.count ? expr_labelled("in place", 1) : NULL;
    return stmt_expression(call_template("acc2cuda::scan", EXPRS(rounds(builder), is_in_place), arguments));
}

/* ---- The kernel and its launch */

/* The scan's condition keeps apart all that it stores. Saying so lets the body keep what the slice loaded. */
static void restrict_arrays(const Builder *builder, SymbolList own)
{
    const Kernel *kernel = builder->kernel;
    if (!unit_allows(kernel->unit, OPTIMISATION_RESTRICT) || effects_of_stmt(kernel->body).finds_pointers)
        return;
    list_each (parameter, kernel->parameters)
        if (parameter->type->kind == TYPE_POINTER && parameter->type->base->kind != TYPE_FUNCTION)
            own.items[parameter_index]->type =
                type_qualified(own.items[parameter_index]->type, QUALIFIER_RESTRICT);
}

static Symbol *define_kernel(Builder *builder)
{
    const Scan *scan = builder->scan;
    StmtList code = define_scan_variables(scan);
    if (scan->slice)
        list_add(&code, run_scan(builder));
    else
        list_add(&code, stmt_expression(call_template(
                            "acc2cuda::in_rising_order", EXPRS(rounds(builder)),
                            EXPRS(expr_name(builder->count), for_one_iteration(scan, scan->body)))));
    if (builder->workspace)
        list_add(&code, gather_choices(scan, "acc2cuda::gather", EXPRS(expr_name(builder->workspace))));

    SymbolList parameters = {0};
    list_each (parameter, builder->kernel->parameters)
        list_add(&parameters, parameter);
    Symbol *added[] = {builder->count, builder->board, builder->workspace};
    for (int i = 0; i < COUNT_OF(added); i++)
        if (added[i])
            list_add(&parameters, added[i]);
    Substitution substitution = {0};
    SymbolList own = own_parameters(parameters, &substitution);
    restrict_arrays(builder, own);
    Symbol *function =
        kernel_define_own(builder->kernel, "scan", own, clone_stmt(stmt_block(code), &substitution));
    function->launch_bounds =
        EXPRS(expr_int(ACC2CUDA_BLOCK_THREADS), builder->plan->is_light ? expr_int(LIGHT_BLOCKS) : NULL);
    return function;
}

static Expr *board_for(const Builder *builder, Symbol *blocks)
{
    ExprList types = {0};
    list_each (running, builder->scan->running)
        list_add(&types, expr_type(running.variable->type));
    return call_template("acc2cuda::scan_board", types,
                         EXPRS(expr_name(builder->kernel->region), expr_name(blocks)));
}

Launch emit_scan(const Variant *variant, StmtList parts)
{
    (void)parts;
    const Kernel *kernel = variant->kernel;
    const ScanPlan *plan = variant->parameters;
    const Scan *scan = &plan->scan;
    Builder builder = {kernel, plan, scan, .count = symbol_parameter("iterations", scan->number->type)};
    if (scan->slice) {
        unit_include(kernel->unit, "acc2cuda/scan.cuh");
        builder.board = symbol_parameter("board", type_pointer_to(type_foreign("acc2cuda::Post", NO_EXPRS)));
    }
    if (scan->choices.count) {
        unit_include(kernel->unit, "acc2cuda/choices.cuh");
        builder.workspace = symbol_parameter("workspace", type_pointer_to(type_basic(TYPE_VOID)));
    }
    Symbol *function = define_kernel(&builder);

    Symbol *count = symbol_variable("iterations", type_basic(TYPE_LONG));
    Symbol *blocks = symbol_variable("blocks", type_basic(TYPE_UNSIGNED_INT));
    Expr *grid = scan->slice
                     ? call_template("acc2cuda::scan_tiles", EXPRS(rounds(&builder)), EXPRS(expr_name(count)))
                     : call_template("acc2cuda::choosing_blocks", EXPRS(rounds(&builder)),
                                     EXPRS(expr_name(kernel->region), expr_name(function), expr_name(count)));
    ExprList arguments = kernel_arguments(kernel->parameters);
    list_add(&arguments, expr_cast(expr_name(count), builder.count->type));
    if (builder.board)
        list_add(&arguments, board_for(&builder, blocks));
    if (builder.workspace)
        list_add(&arguments, workspace_for_choices(scan, kernel, expr_name(blocks)));
    Stmt *launch = kernel_launch(kernel, expr_name(function), expr_name(blocks),
                                 expr_int(ACC2CUDA_BLOCK_THREADS), NULL, arguments);
    return (Launch){.code = stmt_sequence(STMTS(stmt_define(count, expr_copy(scan->count)),
                                                stmt_define(blocks, grid), launch))};
}
