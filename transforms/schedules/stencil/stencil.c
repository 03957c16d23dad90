/* A stencil's launcher. The time loop runs on the host as it was written, and the launcher offers each step
 * to the runtime, which knows from the addresses whether steps follow on from each other:
 *
 *     auto step = acc2cuda::stencil::step(region, points, v, n);
 *     step.reads(u, n); ...
 *     step.alone(sweep_f_12, n, u, v);
 *     if (!step.hold<Tiling>(f_12_fused, c0, c1)) {
 *         step.alternate(u, v);
 *         sweep_f_12(region, n, u, v);
 *         step.launched();
 *     }
 */
#include "transforms/schedules/stencil/stencil.h"

#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/schedules/aliasing.h"
#include "transforms/schedules/stencil/copies.h"
#include "transforms/schedules/stencil/kernels.h"

typedef struct {
    Kernel *kernel;
    Pattern *pattern;
    TimeStep step;
    const char *not_a_step; /* why `step` does not hold */
    const char *not_fused;
    StepFunction update;
    Tiling tiling;
    Symbol *source, *target; /* the parameters to exchange, if the copy back can be left out */
} Stencil;

static const Kinship *kinship_in(const Kernel *kernel)
{
    Unit *unit = kernel->unit;
    if (!unit->stencils) {
        unit->stencils = NEW(struct Stencils);
        unit->stencils->kinship = kinship_of(unit);
    }
    kinship_move_to(unit->stencils->kinship, kernel->location);
    return unit->stencils->kinship;
}

static const Field *widest_grid(const Pattern *pattern)
{
    const Field *widest = pattern->grids.items[0];
    list_each (grid, pattern->grids)
        if (grid_points(grid) > grid_points(widest))
            widest = grid;
    return widest;
}

/* ---- Deciding */

static const char *plan_fusion(Stencil *stencil, Stmt *iteration)
{
    const Kernel *kernel = stencil->kernel;
    if (!unit_allows(kernel->unit, OPTIMISATION_TIME_FUSION))
        return "time-fusion is disabled";
    if (stencil->not_a_step)
        return stencil->not_a_step;
    if (kernel->results.count > 0)
        return string_format("each step reduces '%s'", kernel->results.items[0].variable->name);
    const char *why_not = update_make(&stencil->step, iteration, &stencil->update);
    return why_not
               ? why_not
               : tiling_choose(&stencil->step, pattern_operations(stencil->update.body), &stencil->tiling);
}

/* The parameter that leads to this grid and to nothing else; or NULL. */
static Symbol *own_pointer(const Stencil *stencil, const Field *grid)
{
    Symbol *pointer = access_pointer_parameter(stencil->pattern->band, grid->taps.items[0]->access);
    list_each (other, stencil->pattern->grids)
        if (other != grid && other->base == grid->base)
            return NULL;
    return pointer;
}

static void plan_alternation(Stencil *stencil)
{
    const TimeStep *step = &stencil->step;
    if (stencil->not_a_step || step->previous || !step->is_copied_back ||
        !unit_allows(stencil->kernel->unit, OPTIMISATION_COPY_BACK) ||
        effects_of_stmt(stencil->kernel->body).observes_addresses)
        return;
    stencil->target = own_pointer(stencil, step->target);
    stencil->source = stencil->target ? own_pointer(stencil, step->source) : NULL;
}

/* ---- Reporting */

static bool has_hints(const Pattern *pattern)
{
    const Options *options = &pattern->kernel->unit->options;
    for (int axis = 0; axis < pattern->rank; axis++) {
        const LoopPlan *plan = pattern->axes[axis]->stmt->plan;
        if (plan->tile || plan->chunk)
            return true;
    }
    return options->shared_planes || options->prefer_registers || options->prefer_l1;
}

static void report_shape(const Pattern *pattern, bool has_hints)
{
    const Field *grid = widest_grid(pattern);
    unit_report(pattern->kernel->unit, pattern->kernel->location,
                "stencil: %dD, %d points of '%s' within radius %d%s", pattern->rank, grid_points(grid),
                grid_name(grid), grid_largest_radius(grid),
                has_hints ? "; its own tiles take the place of those that were suggested" : "");
}

static void report_time_loop(const Stencil *stencil)
{
    Unit *unit = stencil->kernel->unit;
    Location location = stencil->kernel->location;
    const TimeStep *step = &stencil->step;
    const Tiling *tiling = &stencil->tiling;
    if (stencil->not_fused) {
        unit_report(unit, location, "time-fusion: not done, because %s", stencil->not_fused);
    } else {
        const char *tile = step->pattern->rank == 3 ? string_format("tiles of %d x %d", 32 * tiling->width,
                                                                    tiling->warps * tiling->rows)
                                                    : string_format("strips of %d", 32 * tiling->width);
        const char *previous =
            step->previous ? string_format(", and '%s' the one before", grid_name(step->previous)) : "";
        unit_report(unit, location,
                    "time-fusion: up to %d steps a pass, on %s, while '%s' holds the last step's result%s",
                    tiling->depth, tile, grid_name(step->source), previous);
    }
    if (stencil->source && stencil->not_fused)
        unit_report(unit, location, "copy-back: '%s' and '%s' change places instead of being copied",
                    stencil->source->name, stencil->target->name);
}

/* ---- The launcher */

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
        symbol_function(string_format("sweep_%s", kernel->name), SPACE_HOST, type_basic(TYPE_VOID),
                        parameters, stmt_block(STMTS(clone_stmt(launch, &substitution))));
    kernel_add_definition(kernel, stmt_define(function, NULL));
    return function;
}

static Stmt *method_call(Symbol *object, const char *method, ExprList arguments)
{
    return stmt_expression(expr_method_call(expr_name(object), method, NULL, arguments));
}

static Stmt *launch_in_time_loop(const Stencil *stencil, Stmt *box, Stmt *launch)
{
    Kernel *kernel = stencil->kernel;
    unit_include(kernel->unit, "acc2cuda/stencil/steps.cuh");
    StmtList code = STMTS(box);
    Symbol *description = step_describe(&stencil->step, box->symbol, &code);
    if (!stencil->not_fused) {
        Symbol *single_step = define_single_step(kernel, launch);
        ExprList arguments = kernel_arguments(kernel->parameters);
        list_insert(&arguments, 0, expr_name(single_step));
        list_add(&code, method_call(description, "alone", arguments));
        const Tiling *tiling = &stencil->tiling;
        list_add(&code, method_call(description, "costs",
                                    EXPRS(expr_int(tiling->operations), expr_int(tiling->exchanges),
                                          expr_int(tiling->loads))));
        arguments = kernel_arguments(kernel->parameters);
        list_insert(&arguments, 0, expr_name(kernel->region));
        launch = stmt_expression(
            expr_invoke(expr_decayed(expr_name(single_step)), type_basic(TYPE_VOID), arguments));
    }
    if (stencil->source)
        launch = stmt_block(STMTS(method_call(description, "alternate",
                                              EXPRS(expr_name(stencil->source), expr_name(stencil->target))),
                                  launch, method_call(description, "launched", NO_EXPRS)));
    if (!stencil->not_fused) {
        Expr *is_held = offer_step(&stencil->step, &stencil->update, &stencil->tiling, description);
        launch = stmt_if(expr_unary(OP_NOT, is_held), launch, NULL);
    }
    list_add(&code, launch);
    return stmt_sequence(code);
}

static Stmt *schedule_sweep(Kernel *kernel, Pattern *pattern)
{
    Stencil stencil = {.kernel = kernel, .pattern = pattern, .not_a_step = kernel->not_deferred};
    if (!stencil.not_a_step)
        stencil.not_a_step = step_find(pattern, kinship_in(kernel), &stencil.step);
    bool was_hinted = has_hints(pattern);
    Stmt *box = pattern_define_box(pattern);
    Stmt *iteration = band_unwrap(pattern->band);
    Stmt *launch = launch_sweep(pattern, iteration);
    stencil.not_fused = plan_fusion(&stencil, iteration);
    plan_alternation(&stencil);
    bool is_in_time_loop = !stencil.not_fused || stencil.source;
    if (launch || is_in_time_loop || !kernel->not_deferred) {
        report_shape(pattern, was_hinted);
        report_time_loop(&stencil);
    }
    if (!is_in_time_loop)
        return launch;
    return launch_in_time_loop(&stencil, box, launch ? launch : kernel_fallback(kernel));
}

Stmt *schedule_stencil(Kernel *kernel)
{
    Pattern *pattern = pattern_find(kernel);
    if (!pattern)
        return NULL;
    const Field *widest = widest_grid(pattern);
    if (grid_points(widest) > 1)
        return schedule_sweep(kernel, pattern);
    bool may_hold = !kernel->not_deferred && unit_allows(kernel->unit, OPTIMISATION_COPY_BACK);
    return may_hold ? schedule_copies(pattern, kinship_in(kernel)) : NULL;
}
