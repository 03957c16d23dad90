/* Wraps a stencil's body in the device templates of acc2cuda/stencil/. */
#include "transforms/schedules/stencil/kernels.h"

#include <string.h>

#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/walk.h"
#include "transforms/analysis/syntax/lvalues.h"
#include "transforms/analysis/values/conditions.h"
#include "transforms/schedules/aliasing.h"
#include "transforms/schedules/grid.h"
#include "transforms/schedules/results.h"
#include "transforms/schedules/stencil/fingerprint.h"

static Type *stencil_type(const char *name, ExprList template_arguments)
{
    return type_foreign(string_format("acc2cuda::stencil::%s", name), template_arguments);
}

static Symbol *restricted(const Symbol *parameter, Substitution *substitution)
{
    Symbol *copy = clone_variable(parameter, substitution);
    if (copy->type->kind == TYPE_POINTER && copy->type->base->kind != TYPE_FUNCTION)
        copy->type = type_qualified(copy->type, QUALIFIER_RESTRICT);
    return copy;
}

/* ---- One step */

/* A thread takes `planes` points at once, and `chunk` in all. */
typedef struct {
    int planes, chunk;
} Column;

/* More planes share more loads, but in 3D the planes between two blocks then leave the second-level cache
 * before the later block reads them. A wide stencil goes on down its column, and finds them in the
 * first-level one. */
static Column column_for(const Pattern *pattern, int operations)
{
    enum { MANY_OPERATIONS = 150 };
    bool is_narrow = true;
    bool is_wide = false;
    list_each (grid, pattern->grids) {
        is_narrow &= !grid->is_written || type_size(grid->type) <= 4;
        is_wide |= pattern->rank == 3 && grid_radius(grid, 0) > 2;
    }
    int planes = operations > MANY_OPERATIONS ? 1 : is_wide ? 2 : is_narrow && pattern->rank == 2 ? 6 : 4;
    return (Column){planes, is_wide ? 16 : planes};
}

/* A last argument, which is otherwise left out. */
static Expr *true_if(bool condition)
{
    return condition ? expr_foreign("true", type_basic(TYPE_BOOL)) : NULL;
}

/* The iterations are independent, so aliasing can only matter to a read that follows a write in one of them,
 * and goes on to have an effect. Returns the write if it is an iteration's only effect. */
static const Access *only_effect(const Pattern *pattern)
{
    const Access *write = NULL;
    list_each (access, pattern->band->nest->accesses) {
        if (access->is_write && (write || access->loop != pattern->band->innermost))
            return NULL;
        write = access->is_write ? access : write;
    }
    return pattern->kernel->results.count == 0 ? write : NULL;
}

/* The pointer that leads both to that write and to another grid, as u does in u[1 - t][i] = u[t][i - 1]. */
static Symbol *shared_pointer(const Pattern *pattern)
{
    const Access *write = only_effect(pattern);
    list_each (grid, pattern->grids)
        if (write && !grid->is_written && grid->base == write->base)
            return access_pointer_parameter(pattern->band, write);
    return NULL;
}

static bool redirect_write(Expr **slot, void *substitution)
{
    if ((*slot)->kind == EXPR_ASSIGN && !lvalue_variable((*slot)->left))
        (*slot)->left = clone_expr((*slot)->left, substitution);
    return true;
}

static Symbol *define_sweep(const Pattern *pattern, Stmt *iteration, Column column, const Results *results)
{
    Kernel *kernel = pattern->kernel;
    Symbol *range = symbol_parameter("range", stencil_type("Range", NO_EXPRS));
    SymbolList parameters = {0};
    Substitution substitution = {0};
    list_add(&parameters, range);
    list_each (parameter, kernel->parameters)
        list_add(&parameters, restricted(parameter, &substitution));
    iteration = clone_stmt(iteration, &substitution);
    if (shared_pointer(pattern)) {
        Substitution for_write = {0};
        list_add(&parameters,
                 clone_variable(map_get(&substitution.symbols, shared_pointer(pattern)), &for_write));
        list_last(parameters)->name = string_format("%s_written", list_last(parameters)->name);
        walk_stmt(&iteration, &(Visitor){.expr = redirect_write, .context = &for_write});
    }
    SymbolList indices = {0};
    Stmt *point = pattern_bind_indices(pattern, iteration, &indices);
    Expr *call =
        stencil_call("sweep",
                     EXPRS(expr_int(pattern->rank), expr_int(column.planes),
                           true_if(kernel->results.count > 0 || column.chunk > column.planes)),
                     NULL, EXPRS(expr_name(range), expr_lambda(indices, type_basic(TYPE_VOID), point)));
    Stmt *body = stmt_block(STMTS(results_declare(results), stmt_expression(call), results_finish(results)));
    return kernel_define(kernel, "sweep", results_parameters(results, parameters), body);
}

/* For rows too short for a sweep, or arrays that overlap: no other schedule would gain on those. */
static Stmt *plain_grid(Kernel *kernel)
{
    if (!unit_allows(kernel->unit, OPTIMISATION_GRID))
        return kernel_fallback(kernel);
    int lines = kernel->unit->report.count;
    Stmt *launch = schedule_grid(kernel);
    kernel->unit->report.count = lines;
    return launch;
}

Stmt *launch_sweep(const Pattern *pattern, Stmt *iteration)
{
    Kernel *kernel = pattern->kernel;
    Expr *may_restrict = only_effect(pattern) ? expr_int(1) : pattern->band->disjoint;
    if (pattern->rank == 1 || !may_restrict)
        return NULL;
    unit_include(kernel->unit, "acc2cuda/stencil/sweep.cuh");
    Column column = column_for(pattern, pattern_operations(iteration));
    Results results = results_of(kernel);
    Symbol *function = define_sweep(pattern, iteration, column, &results);

    Stmt *box = pattern_define_box(pattern);
    Symbol *shape = symbol_variable("shape", type_auto());
    Expr *sizes = stencil_call(
        "sweep_of", NO_EXPRS, shape->type,
        EXPRS(expr_name(box->symbol), expr_int(column.chunk), true_if(kernel->results.count > 0)));
    Expr *grid = expr_foreign_member(expr_name(shape), "grid", NULL);
    ExprList arguments = kernel_arguments(kernel->parameters);
    if (shared_pointer(pattern))
        list_add(&arguments, expr_name(shared_pointer(pattern)));
    list_insert(&arguments, 0, expr_foreign_member(expr_name(shape), "range", NULL));
    Stmt *launch =
        kernel_launch(kernel, expr_name(function), grid, expr_foreign_member(expr_name(shape), "block", NULL),
                      NULL, results_arguments(&results, arguments, grid));
    Expr *suits = stencil_call("suits_sweep", NO_EXPRS, type_basic(TYPE_BOOL),
                               EXPRS(expr_name(box->symbol), expr_int(column.chunk)));
    Expr *condition = condition_and(suits, condition_and(pattern->band->condition, may_restrict));
    Stmt *otherwise = pattern->band->condition ? kernel_fallback(kernel) : plain_grid(kernel);
    return stmt_sequence(
        STMTS(box, stmt_if(expr_copy(condition), stmt_block(STMTS(stmt_define(shape, sizes), launch)),
                           stmt_block(STMTS(otherwise)))));
}

/* ---- Several steps */

static Expr *update_lambda(const TimeStep *step, const StepFunction *update, const Tiling *tiling,
                           SymbolList *parameters)
{
    Symbol *level = symbol_parameter("step", type_basic(TYPE_INT));
    Substitution substitution = {0};
    list_each (argument, update->arguments) {
        Symbol *parameter = restricted(argument.variable, argument.may_change ? NULL : &substitution);
        list_add(parameters, parameter);
        if (!argument.may_change)
            continue;
        Type *type = parameter->type;
        parameter->type = stencil_type("PerStep", EXPRS(expr_type(type), expr_int(tiling->depth)));
        map_put(&substitution.values, argument.variable,
                expr_invoke(expr_name(parameter), type, EXPRS(expr_name(level))));
    }
    Expr *start = step->previous == step->target || step->interior ? expr_name(update->previous) : NULL;
    Stmt *body = stmt_sequence(
        STMTS(stmt_define(update->next, start), update->body, stmt_return(expr_name(update->next))));
    SymbolList given = {0};
    list_add(&given, update->neighbours);
    list_add(&given, update->previous);
    list_add(&given, level);
    body = pattern_bind_indices(step->pattern, clone_stmt(body, &substitution), &given);
    return expr_lambda(given, step->target->type, body);
}

static Symbol *define_fused(const TimeStep *step, const StepFunction *update, const Tiling *tiling)
{
    Kernel *kernel = step->pattern->kernel;
    Symbol *pass = symbol_parameter("pass", type_foreign("acc2cuda_pass", NO_EXPRS));
    SymbolList parameters = {0};
    list_add(&parameters, pass);
    Expr *lambda = update_lambda(step, update, tiling, &parameters);
    Stmt *body = stmt_block(STMTS(stmt_expression(stencil_call(
        "fuse", EXPRS(expr_type(tiling_type(step, tiling))), NULL, EXPRS(expr_name(pass), lambda)))));

    /* The runtime fuses steps that come with the same kernel, such as those from A to B and from B to A. */
    NameMap *defined = &kernel->unit->stencils->fused_kernels;
    const char *key = fingerprint(parameters, body);
    Symbol *function = names_get(defined, key, strlen(key));
    if (!function) {
        function = kernel_define(kernel, "fused", parameters, body);
        function->launch_bounds = EXPRS(expr_int(32 * tiling->warps), expr_int(tiling->blocks));
        names_put(defined, key, function);
    }
    return function;
}

Expr *offer_step(const TimeStep *step, const StepFunction *update, const Tiling *tiling, Symbol *description)
{
    unit_include(step->pattern->kernel->unit, "acc2cuda/stencil/fused.cuh");
    ExprList arguments = EXPRS(expr_name(define_fused(step, update, tiling)));
    list_each (argument, update->arguments)
        list_add(&arguments, expr_copy(argument.value));
    Expr *hold = expr_foreign_member(expr_name(description), "hold", NULL);
    return expr_invoke(expr_instantiate(hold, EXPRS(expr_type(tiling_type(step, tiling)))),
                       type_basic(TYPE_BOOL), arguments);
}
