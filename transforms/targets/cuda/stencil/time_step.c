/* The launcher offers each step to the runtime:
 *
 *     auto step = acc2cuda::stencil::step(region, points, v, n);
 *     step.reads(u, n); ...
 *     step.alone(launch_f_12_alone, n, u, v);
 *     if (!step.hold<f_12_tiling>(f_12_time_step, c0, c1)) {
 *         step.alternate(u, v);
 *         launch_f_12_alone(region, n, u, v);
 *         step.launched();
 *     }
 */
#include <string.h>

#include "ast/edit/build.h"
#include "runtime/include/acc2cuda/constants.h"
#include "transforms/program/program.h"
#include "transforms/schedules/stencil/stencil.h"
#include "transforms/targets/cuda/code/launch.h"
#include "transforms/targets/cuda/stencil/boxes.h"
#include "transforms/targets/cuda/stencil/fingerprint.h"
#include "transforms/targets/cuda/stencil/step.h"

typedef struct {
    Symbol *function;
    Type *tiling;
} FusedKernel;

static Expr *diagonals_name(unsigned diagonals)
{
    static const char *const names[] = {"XY", "XZ", "YZ", "XYZ"};
    Expr *all = NULL;
    for (unsigned bit = 0; bit < COUNT_OF(names); bit++) {
        Expr *name = expr_foreign(string_format("acc2cuda::stencil::%s", names[bit]), type_basic(TYPE_INT));
        if (diagonals & 1U << bit)
            all = all ? expr_binary(OP_BIT_OR, all, name) : name;
    }
    return all ? all : expr_foreign("acc2cuda::stencil::STAR", type_basic(TYPE_INT));
}

static Type *tiling_type(const TimeStep *step, const Tiling *tiling)
{
    const int *radius = tiling->radius;
    Type *shape = stencil_type(
        "Shape",
        EXPRS(expr_type(type_basic(step->target->type->kind)), expr_labelled("rank", step->pattern->rank),
              expr_labelled("radius z", radius[ACC2CUDA_Z]), expr_labelled("y", radius[ACC2CUDA_Y]),
              expr_labelled("x", radius[ACC2CUDA_X]), diagonals_name(tiling->diagonals),
              expr_labelled("order", step->previous ? 2 : 1),
              expr_labelled("coefficients", step_coefficients(step).count)));
    return stencil_type(
        "Tiling", EXPRS(expr_type(shape), expr_labelled("depth", tiling->depth),
                        expr_labelled("width", tiling->width), expr_labelled("rows", tiling->rows),
                        expr_labelled("warps", tiling->warps), expr_labelled("blocks", tiling->blocks)));
}

static Expr *update_lambda(const TimeStep *step, const StepFunction *update, const Tiling *tiling,
                           SymbolList *parameters)
{
    Symbol *level = symbol_parameter("step", type_basic(TYPE_INT));
    Substitution substitution = {0};
    list_each (argument, update->arguments) {
        Symbol *parameter = restricted_copy(argument.variable, argument.may_change ? NULL : &substitution);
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

static const FusedKernel *define_fused(const TimeStep *step, const StepFunction *update, const Tiling *tiling)
{
    Kernel *kernel = step->pattern->kernel;
    Symbol *pass = symbol_parameter("pass", type_foreign("acc2cuda_pass", NO_EXPRS));
    SymbolList parameters = {0};
    list_add(&parameters, pass);
    Expr *lambda = update_lambda(step, update, tiling, &parameters);
    Expr *type = expr_type(tiling_type(step, tiling));
    Stmt *body = stmt_block(
        STMTS(stmt_expression(stencil_call("fuse", EXPRS(type), NULL, EXPRS(expr_name(pass), lambda)))));

    /* The runtime fuses steps that come with the same kernel, such as those from A to B and from B to A. */
    NameMap *defined = &kernel->program->emitted->fused_kernels;
    const char *key = fingerprint(parameters, body);
    FusedKernel *fused = names_get(defined, key, strlen(key));
    if (fused)
        return fused;
    fused = NEW(FusedKernel);
    fused->tiling = type->type = kernel_define_type(kernel, "tiling", type->type);
    fused->function = kernel_define(kernel, schedule_name(SCHEDULE_TIME_STEP), parameters, body);
    fused->function->launch_bounds = EXPRS(expr_int(32 * tiling->warps), expr_int(tiling->blocks));
    names_put(defined, key, fused);
    return fused;
}

/* Defines a fused kernel, unless an earlier nest has the same one, and returns the call that offers it the
 * step. */
static Expr *offer_step(const TimeStep *step, const StepFunction *update, const Tiling *tiling,
                        Symbol *description)
{
    unit_include(step->pattern->kernel->unit, "acc2cuda/stencil/fused.cuh");
    const FusedKernel *fused = define_fused(step, update, tiling);
    ExprList arguments = EXPRS(expr_name(fused->function));
    list_each (argument, update->arguments)
        list_add(&arguments, expr_copy(argument.value));
    Expr *hold = expr_foreign_member(expr_name(description), "hold", NULL);
    return expr_invoke(expr_instantiate(hold, EXPRS(expr_type(fused->tiling))), type_basic(TYPE_BOOL),
                       arguments);
}

/* A host function that launches one step, for the runtime to call later. */
static Symbol *define_single_step(Kernel *kernel, Stmt *launch)
{
    Substitution substitution = {0};
    SymbolList parameters = {0};
    list_add(&parameters, clone_variable(kernel->region, &substitution));
    list_each (parameter, kernel->parameters)
        list_add(&parameters, clone_variable(parameter, &substitution));
    list_each (parameter, parameters)
        parameter->is_parameter = true;
    Symbol *function =
        symbol_function(string_format("launch_%s_alone", kernel->name), SPACE_HOST, type_basic(TYPE_VOID),
                        parameters, stmt_block(STMTS(clone_stmt(launch, &substitution))));
    kernel_add_definition(kernel, stmt_define(function, NULL));
    return function;
}

Launch emit_time_step(const Variant *variant, StmtList parts)
{
    const Stencil *stencil = variant->parameters;
    const Tiling *tiling = &stencil->tiling;
    Kernel *kernel = variant->kernel;
    unit_include(kernel->unit, "acc2cuda/stencil/steps.cuh");
    Stmt *box = pattern_define_box(&stencil->pattern);
    StmtList code = STMTS(box);
    Symbol *description = step_describe(&stencil->step, stencil->update.read_anywhere, box->symbol, &code);

    Stmt *launch = parts.items[0];
    if (!stencil->not_fused) {
        Symbol *single_step = define_single_step(kernel, launch);
        ExprList arguments = kernel_arguments(kernel->parameters);
        list_insert(&arguments, 0, expr_name(single_step));
        list_add(&code, stmt_method_call(description, "alone", arguments));
        list_add(&code, stmt_method_call(description, "costs",
                                         EXPRS(expr_labelled("operations", tiling->operations),
                                               expr_labelled("exchanges", tiling->exchanges),
                                               expr_labelled("loads", tiling->loads))));
        arguments = kernel_arguments(kernel->parameters);
        list_insert(&arguments, 0, expr_name(kernel->region));
        launch = stmt_expression(
            expr_invoke(expr_decayed(expr_name(single_step)), type_basic(TYPE_VOID), arguments));
    }
    if (stencil->source)
        launch =
            stmt_block(STMTS(stmt_method_call(description, "alternate",
                                              EXPRS(expr_name(stencil->source), expr_name(stencil->target))),
                             launch, stmt_method_call(description, "launched", NO_EXPRS)));
    if (!stencil->not_fused)
        launch =
            stmt_if(expr_unary(OP_NOT, offer_step(&stencil->step, &stencil->update, tiling, description)),
                    launch, NULL);
    return (Launch){.setup = stmt_sequence(code), .code = launch};
}
