/* The pass that gives each region a version for the host's cores: its settled body, in which the outermost
 * loops that can be are shared. The cores act as one gang, and meet at the end of each such loop, unless
 * the region needs gangs of its own. */
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/edit/rewrite.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/syntax/loop_plans.h"
#include "transforms/analysis/syntax/omp_words.h"
#include "transforms/directives/openacc/normalise.h"
#include "transforms/directives/routine.h"
#include "transforms/multicore/cost.h"
#include "transforms/multicore/decide.h"
#include "transforms/multicore/fuse.h"
#include "transforms/multicore/gangs.h"
#include "transforms/offload/bound_routines.h"
#include "transforms/offload/gangs/gang_loops.h"
#include "transforms/offload/gangs/gangs.h"
#include "transforms/offload/loops/settle.h"
#include "transforms/offload/routine_copies.h"
#include "transforms/offload/settle_program.h"
#include "transforms/passes.h"

enum { FEW_ITERATIONS = 8, MOST_FUSED = 4 };

static bool is_long_and_marked(Stmt *stmt, void *unused)
{
    (void)unused;
    LoopShape shape;
    return stmt_is_parallel_loop(stmt) && !loop_recognise(stmt, &shape) &&
           !runs_fewer_than(&shape, FEW_ITERATIONS);
}

static bool plan_loop(Stmt **slot, void *context)
{
    CoreCode *code = context;
    Stmt *loop = *slot;
    if (loop->kind != STMT_FOR || !loop->plan || loop->plan->mode == LOOP_SERIAL)
        return true;
    int lines = code->report.count;
    CoreLoop *core = decide_core_loop(code, loop);
    if (core && !core->inner && runs_fewer_than(&core->shape, FEW_ITERATIONS) &&
        stmt_any(loop->body, is_long_and_marked, NULL)) {
        code->report.count = lines;
        report_add(&code->report, loop->location, "%s stays serial: its inner loops have more iterations",
                   loop_title(loop));
        return true;
    }
    if (core)
        map_put(&code->program->core_loops, loop, core);
    return !core;
}

/* The longest run of loops from `first` on that can be shared as one, and in `count` its length. */
static CoreLoop *fuse_from(CoreCode *code, StmtList statements, int first, int *count)
{
    CoreLoop *best = NULL;
    Stmt *loop = statements.items[first];
    *count = 1;
    for (int next = first + 1; next < statements.count && *count < MOST_FUSED; next++) {
        CoreCode trial = *code;
        trial.report = (Report){0};
        loop = fused_loop(loop, statements.items[next]);
        CoreLoop *core = loop ? decide_core_loop(&trial, loop) : NULL;
        if (!core || core->loop->plan->reductions.count != loop->plan->reductions.count)
            break;
        best = core;
        ++*count;
    }
    return best;
}

/* A fused loop has only its outermost range to share out. */
static bool is_worth_fusing(const CoreCode *code, const Stmt *stmt)
{
    const CoreLoop *core = map_get(&code->program->core_loops, stmt);
    return core && stmt->kind == STMT_FOR && !core->inner;
}

static void fuse_neighbours(Stmt **slot, void *context)
{
    CoreCode *code = context;
    StmtList statements = (*slot)->statements, kept = {0};
    if (!unit_allows(code->program->unit, OPTIMISATION_JOIN))
        return;
    for (int at = 0, count = 1; at < statements.count; at += count) {
        StmtList run = statements;
        for (run.count = at; run.count < statements.count && run.count < at + MOST_FUSED &&
                             is_worth_fusing(code, statements.items[run.count]);)
            run.count++;
        CoreLoop *core = fuse_from(code, run, at, &count);
        list_add(&kept, core ? stmt_block(stmt_list(statements.items + at, count)) : statements.items[at]);
        if (!core)
            continue;
        map_put(&code->program->core_loops, list_last(kept), core);
        report_add(&code->report, core->loop->location, "%s is fused with the %s after it%s",
                   loop_title(core->loop), count == 2 ? "loop" : string_format("%d loops", count - 1),
                   core->test ? ", behind a check that their accesses do not overlap" : "");
    }
    (*slot)->statements = kept;
}

static void publish(const CoreCode *code)
{
    list_each (line, code->report)
        unit_report(code->program->unit, line.location, "multicore: %s", line.text);
}

static void plan_loops(CoreCode code, Stmt **body)
{
    code.exposures = exposures_in(*body);
    walk_stmt(body, &(Visitor){.stmt = plan_loop, .after_stmt = fuse_neighbours, .context = &code});
    publish(&code);
}

static bool declares_own_memory(Stmt *stmt, void *unused)
{
    (void)unused;
    return scope_declares_memory(stmt);
}

static void plan_region(CoreCode code, ComputeRegion *region)
{
    if (region->directive->kind == DIRECTIVE_SERIAL)
        return;
    code.region = region;
    if (region_needs_gangs(region)) {
        run_gang_by_gang(&code, region);
        publish(&code);
        return;
    }
    plan_loops(code, &region->cores_version);
    /* A routine takes its pointers to lead to data that the gangs have in common. */
    region->shares_routines =
        stmt_calls_gang_routine(region->body) && !stmt_any(region->cores_version, declares_own_memory, NULL);
}

static bool declares_static(Stmt *stmt, void *unused)
{
    (void)unused;
    return stmt_declares_changeable_static(stmt);
}

/* The host's function would share it with every other thread. */
static bool has_private_global(Stmt *stmt, void *unused)
{
    (void)unused;
    const Symbol *index = stmt->kind == STMT_FOR ? loop_initialised_variable(stmt) : NULL;
    SymbolList privates = stmt->plan ? loop_private_variables(stmt) : (SymbolList){0};
    list_each (variable, privates)
        if (variable->storage != STORAGE_AUTOMATIC)
            return true;
    return index && index->storage != STORAGE_AUTOMATIC;
}

/* The twin will not do, since it is adapted to the device. */
static Symbol *settled_copy(Program *program, const Symbol *function)
{
    Symbol *copy = clone_function(function, NULL);
    int lines = program->unit->report.count, marks = program->unit->wrong_marks.count;
    remove_bound_call(copy);
    drop_foreign_pragmas(&copy->body);
    settle_routine_body(program, copy, copy->body);
    program->unit->report.count = lines;
    program->unit->wrong_marks.count = marks;
    return copy;
}

static bool plan_routine(Stmt *stmt, void *context)
{
    CoreCode code = *(const CoreCode *)context;
    Symbol *function = stmt_is_function_definition(stmt) ? stmt->symbol : NULL;
    if (!function || !function->offload || function->space != SPACE_HOST)
        return false;
    bool is_gang = routine_level(function) == LEVEL_GANG;
    bool is_needed = stmt_any(function->body, has_private_global, NULL);
    if (!is_gang && !is_needed)
        return false;
    if (stmt_any(function->body, declares_static, NULL)) {
        error_at(code.program->unit->diagnostics, function->location,
                 "for the host's cores, the static variables of '%s' must be declared outside it",
                 function->name);
        return false;
    }
    CoreRoutine *routine = NEW(CoreRoutine);
    Symbol *settled = settled_copy(code.program, function);
    if (is_gang) {
        routine->for_one_gang = clone_function(settled, NULL);
        deal_routine(&code, &routine->for_one_gang->body);
        plan_loops(code, &settled->body);
    }
    if (is_needed || stmt_any(settled->body, is_core_loop, code.program))
        routine->for_cores = settled;
    map_put(&code.program->core_routines, function, routine);
    return false;
}

static bool note_thread_private(Stmt *stmt, void *variables)
{
    StringList words = stmt->kind == STMT_PRAGMA && string_starts_with(stmt->text, "omp")
                           ? openmp_words(stmt->text)
                           : (StringList){0};
    if (words.count && string_equal(words.items[0], "threadprivate"))
        list_each (mention, stmt->mentions)
            list_add((SymbolList *)variables, mention->symbol);
    return false;
}

void plan_for_cores(Program *program)
{
    Unit *unit = program->unit;
    CoreCode code = {.program = program};
    stmt_any(unit->root, note_thread_private, &code.thread_private);
    int marks = unit->wrong_marks.count, clauses = program->loops_wanting_clause.count;
    exchange_bodies_of_copies(program);
    list_each (region, program->regions)
        plan_region(code, region);
    stmt_any(unit->root, plan_routine, &code);
    exchange_bodies_of_copies(program);
    if (unit->options.omits_gpu) {
        warn_of_wrong_marks(unit);
        return;
    }
    /* The plan for the GPU will find the same. */
    unit->wrong_marks.count = marks;
    program->loops_wanting_clause.count = clauses;
}
