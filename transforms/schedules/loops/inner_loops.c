/* A `seq` loop whose iterations are proved independent gives the same in any order, so it is as good as a
 * parallel one:
 *
 *     for (cell ...)  // parallel                 for (cell ...)  // parallel
 *         for (step ...)  // seq          ->          for (step ...)
 *             for (i ...)  // seq                         for (i ...)  // parallel
 *                 pull[cell][i] += ...
 *
 * The one part is that nest. Its band moves such a loop outwards where it can, and teams share it otherwise.
 */
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/dependence/scratch.h"
#include "transforms/analysis/flow/liveness.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/syntax/loop_plans.h"
#include "transforms/analysis/syntax/lvalues.h"
#include "transforms/analysis/values/conditions.h"
#include "transforms/analysis/values/reductions.h"
#include "transforms/offload/loops/literals.h"
#include "transforms/offload/loops/privates.h"
#include "transforms/schedules/band/estimate.h"
#include "transforms/schedules/loops/seq_loops.h"

/* Each costs a few walks of the kernel. */
enum { MOST_SEQ_LOOPS = 16 };

typedef struct {
    const Kernel *kernel;
    Stmt *body; /* a copy of the kernel's */
    Liveness *liveness;
    SymbolSet addressed; /* the variables that a pointer may lead to */
} Search;

/* ---- Variables */

static bool note_addressed(Expr *expr, void *addressed)
{
    if (expr->kind == EXPR_UNARY && expr->op == OP_ADDRESS && lvalue_variable(expr->left))
        set_add((SymbolSet *)addressed, lvalue_variable(expr->left));
    return false;
}

/* The whole kernel reduces these already, so their updates have no order to keep. */
static bool reduces_only_results(const Kernel *kernel, Stmt *loop)
{
    list_each (reduction, loop->plan->reductions) {
        if (!kernel_has_result(kernel, expr_variable(reduction.variable)))
            return false;
        Reducing reducing = reducing_of(loop->body, reduction.variable);
        if (!reducing_is_safe(&reducing) || reducing.op != reduction.op || (reducing.nans & NAN_ENTERS))
            return false;
    }
    return true;
}

/* Returns false if a scalar may pass from one iteration to another, or to the code after the loop. Arrays and
 * structs that stay shared are memory, for the dependence analysis. */
static bool find_privates(const Search *search, Stmt *loop, const Effects *effects, ExprList *privates)
{
    SymbolList scalars = {0};
    SymbolSet changed = {0};
    set_add_all(&changed, effects->written);
    set_add_all(&changed, effects->escaping);
    list_each (variable, changed.list) {
        if (loop_reduces(loop, variable))
            continue;
        if (variable->storage != STORAGE_AUTOMATIC || kernel_has_result(search->kernel, variable))
            return false;
        bool is_scalar = type_is_scalar(variable->type);
        if (is_scalar && !set_has(search->addressed, variable)) {
            if (liveness_after(search->liveness, loop, variable, false))
                return false;
            list_add(&scalars, variable);
        } else if (!object_is_private(loop, variable) ||
                   !object_is_only_scratch(search->body, loop, variable, &(Map){0})) {
            if (is_scalar)
                return false;
            continue;
        }
        list_add(privates, expr_name(variable));
    }
    return scalars_read_first(loop->body, scalars).list.count == 0;
}

/* Gives each iteration its own copy of the variables that it changes, or returns false. The copies change no
 * result, whatever becomes of the loop. */
static bool settle_variables(const Search *search, Stmt *loop)
{
    const Stmt *init = stmt_unbraced(loop->init);
    Effects effects = effects_of_stmt(loop->body);
    ExprList privates = {0};
    /* The order of atomics may be why the user wrote `seq`. */
    if (!init || init->kind != STMT_DECLARATION || effects.has_unknown_effects || effects.has_atomics ||
        effects.jumps || !reduces_only_results(search->kernel, loop) ||
        !find_privates(search, loop, &effects, &privates))
        return false;
    declare_privates(search->kernel->unit, privates, &loop->body);
    return true;
}

/* ---- Loops */

static StmtList loops_with_settled_variables(const Kernel *kernel, Stmt *body, StmtList loops)
{
    Search search = {kernel, body, .liveness = liveness_in(body)};
    stmt_any_expr(body, note_addressed, &search.addressed);
    StmtList settled = {0};
    list_each (loop, loops)
        if (settle_variables(&search, loop))
            list_add(&settled, loop);
    drop_unused_declarations(body);
    return settled;
}

/* Makes those parallel that can be, and returns their names; NULL if there are none. */
static const char *free_independent_loops(Variant *variant, Stmt *body, StmtList loops)
{
    const Kernel *kernel = variant->kernel;
    Nest *nest = nest_analyse_assuming(body, kernel->assumptions);
    nest_use_device_extents(nest, kernel->region);
    const char *names = NULL;
    list_each (loop, loops) {
        Dependence dependence = dependence_carried_by(nest, nest_loop(nest, loop));
        Expr *test = test_of_independence(kernel, &dependence);
        if (!test)
            continue;
        variant_require(variant, test, WHEN_APART);
        loop->plan->mode = LOOP_PARALLEL;
        loop->plan->levels = 0;
        loop->plan->is_collapsed = false;
        names = names ? string_format("%s, %s", names, loop_title(loop)) : loop_title(loop);
    }
    return names;
}

static long cost_along_x(const Band *band)
{
    return loop_lane_cost(band, band->axes.items[0]->loop, band->nest->loops.items[0]);
}

const char *match_inner_loops(Variant *variant)
{
    Kernel *kernel = variant->kernel;
    if (kernel->shares_seq_loops)
        return "its seq loops are shared already";
    Stmt *body = NULL;
    StmtList loops = long_seq_loops(kernel, &body);
    if (loops.count == 0 || loops.count > MOST_SEQ_LOOPS)
        return loops.count ? "it has too many seq loops to analyse" : "it has no long seq loop";
    loops = loops_with_settled_variables(kernel, body, loops);
    const char *names = loops.count ? free_independent_loops(variant, body, loops) : NULL;
    if (!names)
        return "no seq loop is proved independent";

    name_compound_literals(body);
    Kernel *part = kernel_part(kernel, "inner", body);
    part->shares_seq_loops = true;
    part->tested = condition_and(expr_copy(kernel->tested), expr_copy(variant->guard));
    list_add(&variant->parts, part);
    const Band *marked = band_shared(kernel);
    bool is_along_memory = cost_along_x(band_shared(part)) < cost_along_x(marked);
    if (!is_along_memory)
        variant_require(variant, band_has_few_iterations(marked), WHEN_FEW);
    variant_explain(variant, "inner-loops: threads share %s, independent although seq, %s%s", names,
                    is_along_memory ? "to run along memory" : "when the marked loops are too short",
                    variant_remark(variant));
    return NULL;
}
