#include "transforms/planning/schedule.h"

#include "ast/edit/build.h"
#include "ast/edit/rewrite.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/memory/types.h"
#include "transforms/analysis/syntax/loop_plans.h"
#include "transforms/analysis/syntax/lvalues.h"
#include "transforms/analysis/trace/assumptions.h"
#include "transforms/analysis/values/conditions.h"
#include "transforms/planning/general.h"
#include "transforms/planning/independence.h"
#include "transforms/planning/settle.h"
#include "transforms/planning/team.h"
#include "transforms/schedules/contraction.h"
#include "transforms/schedules/distribute.h"
#include "transforms/schedules/grid.h"
#include "transforms/schedules/histogram.h"
#include "transforms/schedules/rows.h"
#include "transforms/schedules/stencil/stencil.h"
#include "transforms/schedules/transpose.h"
#include "transforms/schedules/unflatten.h"
#include "transforms/schedules/vectorise.h"

/* The most specific come first. What all decline goes to the general mapping. */
static const struct {
    Optimisation name;
    Schedule *schedule;
} schedules[] = {
    {OPTIMISATION_UNFLATTEN, schedule_unflatten}, {OPTIMISATION_CONTRACTION, schedule_contraction},
    {OPTIMISATION_STENCIL, schedule_stencil},     {OPTIMISATION_DISTRIBUTE, schedule_distribute},
    {OPTIMISATION_TRANSPOSE, schedule_transpose}, {OPTIMISATION_HISTOGRAM, schedule_histogram},
    {OPTIMISATION_ROWS, schedule_rows},           {OPTIMISATION_VECTORISE, schedule_vectorise},
    {OPTIMISATION_GRID, schedule_grid},
};
enum { PLAIN_SCHEDULE = COUNT_OF(schedules) - 1 };

static bool suits_fast_schedules(const Kernel *kernel)
{
    if (kernel->gangs || !stmt_is_parallel_loop(kernel->body) || stmt_calls_team_routine(kernel->body) ||
        stmt_declares_large_storage(kernel->body))
        return false;
    return kernel->body->plan->reductions.count == kernel->results.count;
}

static Stmt *first_schedule_that_accepts(const Kernel *kernel)
{
    Kernel attempt = *kernel;
    attempt.band = NULL;
    int count = suits_fast_schedules(kernel) ? COUNT_OF(schedules) : 0;
    while (attempt.next_schedule < count) {
        int entry = attempt.next_schedule++;
        Stmt *launch =
            unit_allows(kernel->unit, schedules[entry].name) ? schedules[entry].schedule(&attempt) : NULL;
        if (launch)
            return launch;
    }
    return schedule_general(&attempt);
}

/* The report describes the path that is expected to run. */
static Stmt *unreported(Stmt *(*plan)(const Kernel *), const Kernel *kernel)
{
    int lines = kernel->unit->report.count;
    Stmt *launch = plan(kernel);
    kernel->unit->report.count = lines;
    return launch;
}

Stmt *kernel_fallback(Kernel *kernel)
{
    return unreported(first_schedule_that_accepts, kernel);
}

Stmt *kernel_schedule_part(const Kernel *part)
{
    Kernel fresh = *part;
    fresh.next_schedule = 0;
    return first_schedule_that_accepts(&fresh);
}

Kernel *kernel_variant(const Kernel *kernel, Substitution *substitution)
{
    Kernel *variant = arena_copy(kernel, sizeof *kernel);
    variant->body = clone_stmt(kernel->body, substitution);
    variant->nest = NULL;
    return variant;
}

/* ---- Deciding the loops */

typedef struct {
    Kernel *kernel;
    bool may_check;            /* at launch */
    bool is_undecided;         /* the kernel is a loop that was left to the compiler */
    Expr *on_host, *on_device; /* the tests; the second follows pointers */
} Decisions;

static bool is_load(Expr *expr, void *context)
{
    (void)context;
    return (expr->kind == EXPR_INDEX || (expr->kind == EXPR_UNARY && expr->op == OP_DEREFERENCE)) &&
           expr->type->kind != TYPE_ARRAY && !lvalue_variable(expr);
}

static bool follows_pointer(Expr *expr)
{
    return expr_any(expr, is_load, NULL);
}

static void require(Decisions *decisions, Expr *condition)
{
    ExprList terms = condition_terms(condition);
    list_each (term, terms) {
        Expr **test = follows_pointer(term) ? &decisions->on_device : &decisions->on_host;
        *test = condition_and(*test, expr_copy(term));
    }
}

/* A test that only the device can make costs a launch and a wait, which only a whole kernel repays. */
static bool can_test(const Decisions *decisions, const Stmt *loop, Expr *condition)
{
    const Kernel *kernel = decisions->kernel;
    /* A test for an inner loop alone may name the outer indices. */
    SymbolList variables = expr_free_variables(condition);
    list_each (variable, variables)
        if (variable != kernel->region && !list_has(kernel->parameters, variable))
            return false;
    ExprList terms = condition_terms(condition);
    list_each (term, terms)
        if (follows_pointer(term) && (loop != kernel->body || expr_mentions(term, kernel->region)))
            return false;
    return true;
}

/* Returns NULL, or why the launcher cannot make sure of it. */
static const char *accept(Decisions *decisions, const Stmt *loop, const Dependence *dependence)
{
    if (dependence->assumes_distinct_rows)
        return "the rows of its pointer tables may overlap";
    if (!dependence->condition)
        return NULL;
    if (!decisions->may_check || !can_test(decisions, loop, dependence->condition))
        return "its pointers may overlap";
    require(decisions, dependence->condition);
    return NULL;
}

static void decide_loop(Decisions *decisions, Stmt *loop)
{
    Kernel *kernel = decisions->kernel;
    Dependence dependence;
    if (!loop_may_be_parallel(kernel->unit, kernel->nest, loop, &dependence))
        return;
    const char *why_not = accept(decisions, loop, &dependence);
    if (why_not) {
        keep_serial(kernel->unit, loop, why_not);
    } else if (loop->plan->mode == LOOP_AUTO) {
        loop->plan->mode = LOOP_PARALLEL;
        unit_report(kernel->unit, loop->location, "%s is independent%s", loop_title(loop),
                    dependence.condition ? ", behind a check at launch that its accesses do not overlap"
                                         : "");
    }
}

static void decide_loops(Decisions *decisions)
{
    Kernel *kernel = decisions->kernel;
    kernel->nest =
        nest_to_decide(decisions->may_check ? kernel->region : NULL, kernel->body, kernel->assumptions);
    list_each (loop, kernel->nest->loops)
        if (loop->stmt->plan)
            decide_loop(decisions, loop->stmt);

    bool has_moved = false;
    for (Stmt *loop = kernel->body; loop && loop->plan; loop = tightly_nested_loop(loop)) {
        Dependence dependence;
        if (stmt_is_parallel_loop(loop))
            continue;
        if (!serial_loop_can_sink(kernel->unit, loop, kernel->assumptions, &dependence) ||
            accept(decisions, loop, &dependence))
            break;
        sink_serial_loop(kernel->unit, loop);
        has_moved = true;
    }
    if (has_moved)
        kernel->nest = nest_analyse_assuming(kernel->body, kernel->assumptions);
}

static Kernel *plain_variant(const Kernel *original, const char *suffix)
{
    Kernel *kernel = kernel_variant(original, NULL);
    kernel->name = string_format("%s_%s", kernel->name, suffix);
    kernel->next_schedule = PLAIN_SCHEDULE;
    return kernel;
}

static Stmt *schedule_unchecked(const Kernel *original)
{
    Kernel *kernel = plain_variant(original, "fallback");
    decide_loops(&(Decisions){.kernel = kernel});
    return first_schedule_that_accepts(kernel);
}

/* For a test that follows pointers: a kernel of one thread makes it. */
static Expr *test_on_device(Kernel *kernel, Expr *test, StmtList *out)
{
    Type *truth = type_basic(TYPE_INT);
    Symbol *answer = symbol_variable("independent", type_pointer_to(truth));
    Expr *place = expr_foreign_call("acc2cuda_scratch", type_pointer_to(type_basic(TYPE_VOID)),
                                    EXPRS(expr_name(kernel->region), expr_sizeof(truth)));
    list_add(out, stmt_define(answer, expr_cast(place, answer->type)));
    Stmt *body = stmt_expression(expr_assign(expr_unary(OP_DEREFERENCE, expr_name(answer)), test));
    SymbolList parameters = stmt_free_variables(body);
    Symbol *tester = kernel_define(kernel, "test", parameters, body);
    list_add(out, kernel_launch(kernel, expr_name(tester), expr_int(1), expr_int(1), NULL,
                                kernel_arguments(parameters)));
    return expr_intrinsic_call(
        INTRINSIC_CURRENT_VALUE, truth,
        EXPRS(expr_name(kernel->region), expr_unary(OP_DEREFERENCE, expr_name(answer))));
}

static Stmt *behind_tests(const Decisions *decisions, Stmt *launch, Stmt *(*otherwise)(const Kernel *),
                          const Kernel *original)
{
    if (!decisions->on_host && !decisions->on_device)
        return launch;
    StmtList code = {0};
    Expr *on_device =
        decisions->on_device ? test_on_device(decisions->kernel, decisions->on_device, &code) : NULL;
    Expr *test = expr_folded(OP_AND, decisions->on_host, on_device);
    list_add(&code, stmt_if(test, launch, unreported(otherwise, original)));
    return stmt_sequence(code);
}

/* A subscript that wraps need not tie the iterations together: it may only be read. */
static Stmt *schedule_wrapping(const Kernel *original)
{
    Decisions decisions = {.kernel = plain_variant(original, "wrapping"), .may_check = true};
    decide_loops(&decisions);
    return behind_tests(&decisions, first_schedule_that_accepts(decisions.kernel), schedule_unchecked,
                        original);
}

/* A loop that the user marked is parallel without it, so it is not worth a test on the device. */
static bool can_test_assumption(Expr *expr, void *context)
{
    const Decisions *decisions = context;
    return decisions->is_undecided ? can_test(decisions, decisions->kernel->body, expr)
                                   : kernel_host_can_evaluate(decisions->kernel, expr);
}

static Stmt *schedule_checked(const Kernel *original)
{
    Kernel *kernel = kernel_variant(original, NULL);
    Decisions decisions = {.kernel = kernel, .may_check = true};
    decisions.is_undecided = kernel->body->plan && kernel->body->plan->mode == LOOP_AUTO;
    Assumptions assumptions = {.can_test = can_test_assumption, .context = &decisions};
    Assumptions precautions = assumptions;
    assumptions.precautions = &precautions;
    kernel->assumptions = &assumptions;
    decide_loops(&decisions);
    assumptions.precautions = NULL;
    if (decisions.on_host || decisions.on_device)
        require(&decisions, assumptions_test(&precautions));
    Stmt *launch = first_schedule_that_accepts(kernel);
    kernel->assumptions = NULL;
    Expr *does_not_wrap = assumptions_test(&assumptions);
    if (does_not_wrap) {
        unit_report(kernel->unit, kernel->location,
                    "a check at launch makes sure that no subscript or index wraps around");
        require(&decisions, does_not_wrap);
    }
    return behind_tests(&decisions, launch, does_not_wrap ? schedule_wrapping : schedule_unchecked, original);
}

static Stmt *schedule_split_piece(Kernel *kernel)
{
    FlatVariant *flat = unit_allows(kernel->unit, OPTIMISATION_FLAT_TABLES) ? flatten_tables(kernel) : NULL;
    if (!flat)
        return schedule_checked(kernel);
    Stmt *launch = schedule_checked(flat->kernel);
    prepend_statements(&launch, flat->before_launch);
    list_add(&flat->before_test, stmt_if(flat->test, launch, unreported(schedule_unchecked, kernel)));
    return stmt_sequence(flat->before_test);
}

static Stmt *schedule_whole_region(Kernel *kernel)
{
    /* The analysis would take a gang's own arrays for shared ones, and see races where there are none. */
    decide_loops_unchecked(kernel->unit, kernel->body, true);
    return schedule_general(kernel);
}

/* Tells the runtime which of the things that it knows about device memory the kernel may make untrue. */
static StmtList announce_effects(const Kernel *kernel)
{
    Effects effects = effects_of_stmt(kernel->body);
    Expr *region = expr_name(kernel->region);
    if (effects.writes_pointers)
        return STMTS(stmt_foreign_call("acc2cuda_distrust_tables", EXPRS(region)));
    StmtList calls = {0};
    if (effects.keeps_addresses)
        list_add(&calls, stmt_foreign_call("acc2cuda_keep_addresses", EXPRS(expr_copy(region))));
    list_each (parameter, kernel->parameters) {
        Type *target = parameter->type->kind == TYPE_POINTER ? parameter->type->base : NULL;
        if (target && !type_holds_pointer(target) && type_may_alias_pointer(target) &&
            stmt_may_write_through(kernel->body, parameter))
            list_add(&calls, stmt_foreign_call("acc2cuda_distrust_table_at",
                                               EXPRS(expr_copy(region), expr_name(parameter))));
    }
    return calls;
}

Stmt *schedule_kernel(Kernel *kernel)
{
    Stmt *launch = kernel->gangs ? schedule_whole_region(kernel) : schedule_split_piece(kernel);
    StmtList code = announce_effects(kernel);
    list_add(&code, launch);
    return code.count > 1 ? stmt_sequence(code) : launch;
}
