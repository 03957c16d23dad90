/* Wraps a stencil's body in the device templates of acc2cuda/stencil/. */
#include "transforms/schedules/stencil/kernels.h"

#include "ast/build.h"
#include "ast/clone.h"
#include "ast/walk.h"
#include "transforms/schedules/aliasing.h"
#include "transforms/schedules/results.h"
#include "transforms/schedules/stencil/fingerprint.h"

#include <string.h>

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

/* More planes share more loads, but in 3D the planes between two blocks then leave the cache before the
 * second block reads them. */
static int planes_for(const Pattern *pattern, int operations)
{
    enum { MANY_OPERATIONS = 150 };
    bool is_narrow = true;
    list_each (grid, pattern->grids)
        is_narrow &= !grid->is_written || type_size(grid->type) <= 4;
    if (operations > MANY_OPERATIONS)
        return 1;
    return is_narrow && pattern->rank == 2 ? 6 : 4;
}

static Symbol *define_sweep(const Pattern *pattern, Stmt *iteration, int planes, const Results *results)
{
    Kernel *kernel = pattern->kernel;
    Symbol *range = symbol_parameter("range", stencil_type("Range", NO_EXPRS));
    SymbolList parameters = {0};
    Substitution substitution = {0};
    list_add(&parameters, range);
    list_each (parameter, kernel->parameters)
        list_add(&parameters, restricted(parameter, &substitution));
    SymbolList indices = {0};
    Stmt *point = pattern_bind_indices(pattern, clone_stmt(iteration, &substitution), &indices);
    Expr *call = stencil_call("sweep", EXPRS(expr_int(pattern->rank), expr_int(planes)), NULL,
                              EXPRS(expr_name(range), expr_lambda(indices, type_basic(TYPE_VOID), point)));
    Stmt *body = stmt_block(STMTS(results_declare(results), stmt_expression(call), results_finish(results)));
    return kernel_define(kernel, "sweep", results_parameters(results, parameters), body);
}

Stmt *launch_sweep(const Pattern *pattern, Stmt *iteration)
{
    Kernel *kernel = pattern->kernel;
    if (pattern->rank == 1 || !pattern->band->disjoint)
        return NULL;
    unit_include(kernel->unit, "acc2cuda/stencil/sweep.cuh");
    int planes = planes_for(pattern, pattern_operations(iteration));
    Results results = results_of(kernel);
    Symbol *function = define_sweep(pattern, iteration, planes, &results);

    Stmt *box = pattern_define_box(pattern);
    Symbol *shape = symbol_variable("shape", type_auto());
    Expr *sizes =
        stencil_call("sweep_of", NO_EXPRS, shape->type,
                     EXPRS(expr_name(box->symbol), expr_int(planes),
                           kernel->results.count ? expr_foreign("true", type_basic(TYPE_BOOL)) : NULL));
    Expr *grid = expr_foreign_member(expr_name(shape), "grid", NULL);
    ExprList arguments = kernel_arguments(kernel->parameters);
    list_insert(&arguments, 0, expr_foreign_member(expr_name(shape), "range", NULL));
    Stmt *launch =
        kernel_launch(kernel, expr_name(function), grid, expr_foreign_member(expr_name(shape), "block", NULL),
                      NULL, results_arguments(&results, arguments, grid));
    Expr *suits = stencil_call("suits_sweep", NO_EXPRS, type_basic(TYPE_BOOL), EXPRS(expr_name(box->symbol)));
    Expr *condition = condition_and(suits, condition_and(pattern->band->condition, pattern->band->disjoint));
    return stmt_sequence(
        STMTS(box, launch_if(kernel, condition, stmt_sequence(STMTS(stmt_define(shape, sizes), launch)))));
}

/* ---- Several steps */

static Expr *update_lambda(const Step *step, const Update *update, const Tiling *tiling,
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

static Symbol *define_fused(const Step *step, const Update *update, const Tiling *tiling)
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

Expr *offer_step(const Step *step, const Update *update, const Tiling *tiling, Symbol *description)
{
    unit_include(step->pattern->kernel->unit, "acc2cuda/stencil/fused.cuh");
    ExprList arguments =
        EXPRS(expr_int(pattern_operations(update->body)), expr_name(define_fused(step, update, tiling)));
    list_each (argument, update->arguments)
        list_add(&arguments, expr_copy(argument.value));
    Expr *hold = expr_foreign_member(expr_name(description), "hold", NULL);
    return expr_invoke(expr_instantiate(hold, EXPRS(expr_type(tiling_type(step, tiling)))),
                       type_basic(TYPE_BOOL), arguments);
}
