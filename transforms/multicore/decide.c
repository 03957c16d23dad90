/* The same questions as for a kernel, with the tests made on the host's own addresses. */
#include "transforms/multicore/decide.h"

#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/inspect/spell.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/syntax/loop_plans.h"
#include "transforms/analysis/syntax/lvalues.h"
#include "transforms/analysis/values/conditions.h"
#include "transforms/multicore/cost.h"
#include "transforms/multicore/own_copies.h"
#include "transforms/multicore/second_names.h"
#include "transforms/multicore/stores_alike.h"
#include "transforms/offload/loops/independence.h"
#include "transforms/offload/loops/settle.h"

enum {
    LEAST_WORK = 128,      /* operations; no setting would share out a loop of fewer */
    MANY_ITERATIONS = 512, /* enough for any number of cores */
    SHORT_ROW = 17,        /* cc unrolls or vectorises it whole */
};

static bool can_test(Expr *expr, void *loop)
{
    SymbolList needed = expr_free_variables(expr), known = stmt_free_variables(loop);
    list_each (variable, needed)
        if (!list_has(known, variable))
            return false;
    return true;
}

Assumptions *assumptions_before(Stmt *loop)
{
    Assumptions *assumptions = NEW(Assumptions);
    *assumptions = (Assumptions){.can_test = can_test, .context = loop};
    return assumptions;
}

static bool is_atomic(Stmt *stmt, void *count)
{
    *(int *)count += stmt_is_directive(stmt, DIRECTIVE_ATOMIC);
    return false;
}

static int atomic_count(Stmt *stmt)
{
    int count = 0;
    stmt_any(stmt, is_atomic, &count);
    return count;
}

const char *why_tied_to_thread(const CoreCode *code, Stmt *stmt)
{
    Effects effects = effects_of_stmt(stmt);
    SymbolList lists[] = {effects.read, effects.written, effects.escaping};
    for (int i = 0; i < COUNT_OF(lists); i++)
        list_each (variable, lists[i])
            if (variable->storage == STORAGE_THREAD || list_has(code->thread_private, variable))
                return string_format("each thread has its own '%s'", variable->name);
    return NULL;
}

/* What rules it out, whatever it does with memory; or NULL. */
static const char *obstacle_in(const CoreCode *code, Stmt *loop, LoopShape *shape)
{
    const char *why_not = loop_recognise(loop, shape);
    if (why_not)
        return why_not;
    if (!expr_is_pure(shape->first))
        return "its start has side effects";
    if (loop->plan->levels == LEVEL_GANG)
        return "it changes data of which each gang has its own";
    long double cost = 0;
    if (constant_real(cost_of(loop->body, loop), &cost) &&
        runs_fewer_than(shape, (int64_t)(LEAST_WORK / cost) + 2))
        return "it is too short";
    return why_tied_to_thread(code, loop);
}

/* Leaves in `core` what has to be tested. If the answer is no, the report says why. */
static bool is_independent(CoreCode *code, CoreLoop *core)
{
    Unit *unit = code->program->unit;
    Stmt *loop = core->loop;
    Assumptions *assumptions = assumptions_before(loop), *precautions = assumptions_before(loop);
    assumptions->precautions = precautions;
    Nest *nest = nest_to_decide(NULL, loop, assumptions);
    Verdict verdict = dependence_carried_by(nest, nest_loop(nest, loop)).verdict;
    bool is_marked = stmt_is_parallel_loop(loop);
    if ((verdict == DEPENDENCE_PROVED || (verdict == DEPENDENCE_UNKNOWN && !is_marked)) &&
        loop_is_freed_by_reductions(unit, &code->report, NULL, loop, nest))
        nest = nest_to_decide(NULL, loop, assumptions);
    Dependence dependence;
    if (!loop_may_be_parallel(code->program, &code->report, nest, loop, &dependence))
        return false;
    if (dependence.assumes_distinct_rows) {
        keep_serial(unit, &code->report, loop, "the rows of its pointer tables may overlap");
        return false;
    }
    if (dependence.condition)
        core->test = condition_and(expr_copy(dependence.condition), assumptions_test(precautions));
    if (is_marked)
        return true;
    core->test = condition_and(core->test, assumptions_test(assumptions));
    const char *why_not = require_one_name(code, core, nest);
    if (why_not)
        keep_serial(unit, &code->report, loop, why_not);
    return !why_not;
}

static void require_not_null(Expr **slot, void *context)
{
    Expr **test = context;
    const Expr *pointer = expr_is_indirection(*slot) ? expr_unconverted((*slot)->left) : NULL;
    if (pointer && pointer->type->kind == TYPE_POINTER)
        *test = condition_and(*test, expr_copy(pointer));
}

/* It may load what only an inner loop would, and the pointers of an empty one may be null. */
static Expr *with_null_tests(Expr *test)
{
    Expr *guarded = NULL;
    ExprList terms = condition_terms(test);
    list_each (term, terms) {
        walk_expr(&term, &(Visitor){.after_expr = require_not_null, .context = &guarded});
        guarded = condition_and(guarded, term);
    }
    return guarded;
}

static bool reduces_no_more(const Stmt *inner, const Stmt *outer)
{
    list_each (reduction, inner->plan->reductions) {
        bool is_listed = false;
        list_each (other, outer->plan->reductions)
            is_listed |= expr_equal(reduction.variable, other.variable);
        if (!is_listed)
            return false;
    }
    return true;
}

/* Few long rows would leave cores idle, so a part may begin and end within a row. */
static void take_in_inner_loop(CoreLoop *core)
{
    Stmt *loop = core->loop, *inner = tightly_nested_loop(loop);
    LoopShape shape;
    int64_t rows = 0;
    if (!inner || inner->plan->mode == LOOP_SERIAL || inner->plan->levels == LEVEL_GANG ||
        loop_recognise(inner, &shape) || runs_fewer_than(&shape, SHORT_ROW) ||
        (constant_integer(loop_trip_count(&core->shape), &rows) && rows >= MANY_ITERATIONS) ||
        !is_known_before(loop_trip_count(&shape), loop) || !is_known_before(shape.first, loop) ||
        !reduces_no_more(inner, loop))
        return;
    Assumptions *assumptions = assumptions_before(loop);
    Nest *nest = nest_analyse_assuming(loop, assumptions);
    Dependence dependence = dependence_carried_by(nest, nest_loop(nest, inner));
    if (stmt_is_parallel_loop(inner) && dependence.verdict == DEPENDENCE_PROVED)
        return;
    /* A further test could fail, and cost the outer loop its cores. */
    if (!stmt_is_parallel_loop(inner) &&
        (dependence.verdict != DEPENDENCE_NONE || dependence.assumes_distinct_rows ||
         inner->plan->reductions.count ||
         condition_beyond(condition_and(expr_copy(dependence.condition), assumptions_test(assumptions)),
                          core->test)))
        return;
    core->inner = inner;
    core->inner_shape = shape;
}

static void explain(CoreCode *code, const CoreLoop *core)
{
    const Stmt *loop = core->loop;
    Text text = {0};
    text_printf(&text, "%s is shared among the cores", loop_title(loop));
    if (core->inner)
        text_printf(&text, ", together with %s", loop_title(core->inner));
    if (core->is_uneven)
        text_append(&text, ", in small parts as they fall free");
    if (core->test)
        text_append(&text, ", behind a check that its accesses neither overlap nor wrap around");
    list_each (reduction, loop->plan->reductions) {
        const Symbol *root = clause_variable_root(reduction.variable);
        if (list_has(core->atomic_sums, root))
            text_printf(&text, "; each sums into its own '%s', without atomics", root->name);
        else
            text_printf(&text, "; reduction(%s:%s)", reduction_spelling(reduction.op),
                        expr_spelling(reduction.variable));
    }
    report_add(&code->report, loop->location, "%s", text_string(&text));
}

bool is_core_loop(Stmt *stmt, void *program)
{
    return map_get(&((Program *)program)->core_loops, stmt) != NULL;
}

CoreLoop *decide_core_loop(CoreCode *code, const Stmt *original)
{
    Unit *unit = code->program->unit;
    CoreLoop *core = NEW(CoreLoop);
    Stmt *loop = core->loop = clone_stmt(original, NULL);
    int atomics = atomic_count(loop);
    const char *obstacle = obstacle_in(code, loop, &core->shape);
    if (!obstacle) {
        if (!is_independent(code, core))
            return NULL;
        loop_recognise(loop, &core->shape);
        if (unit_allows(unit, OPTIMISATION_HISTOGRAM))
            copy_atomic_sums(code->region, core);
        if (atomic_count(loop) > atomics)
            obstacle = "its sums would need atomics, which cost more than the cores gain";
    }
    if (obstacle) {
        report_add(&code->report, loop->location, "%s stays serial: %s", loop_title(loop), obstacle);
        return NULL;
    }
    copy_flags(loop);
    if (unit_allows(unit, OPTIMISATION_GRID))
        take_in_inner_loop(core);
    core->test = with_null_tests(core->test);
    core->cost = cost_of(core->inner ? core->inner->body : loop->body, loop);
    core->is_uneven = iterations_differ(loop) || (core->inner && iterations_differ(core->inner));
    if (!mark_stores_alike(loop)) {
        report_add(&code->report, loop->location,
                   "%s stays serial: its iterations store to one place, which no atomic store fits",
                   loop_title(loop));
        return NULL;
    }
    explain(code, core);
    return core;
}
