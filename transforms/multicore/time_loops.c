/* The pass that lets the runtime hold the sweeps of a time loop, and run several in one pass over memory. The
 * loop runs as written. Its scalar statements cannot tell that rows are outstanding, and any other statement
 * waits for them:
 *
 *     for (t = 0; t < steps; t++) {          for (t = 0; t < steps; t++) {
 *         sweep;                                 hold(sweep);
 *         swap = u; u = v; v = swap;             swap = u; u = v; v = swap;
 *         if (t % 100 == 0)                      if (t % 100 == 0)
 *             print(u);                              finish_sweeps(), print(u);
 *     }                                      } finish_sweeps();
 */
#include "ast/edit/build.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/changes.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/syntax/jumps.h"
#include "transforms/analysis/syntax/loop_plans.h"
#include "transforms/multicore/decide.h"
#include "transforms/multicore/sweeps.h"
#include "transforms/offload/gangs/gangs.h"
#include "transforms/offload/routine_copies.h"
#include "transforms/passes.h"
#include "transforms/program/program.h"

typedef struct {
    Program *program;
    Symbol *function;
    Map regions; /* construct -> ComputeRegion */
} Blocker;

typedef struct {
    CoreLoop *core;
    Sweep *sweep;
} Candidate;

typedef struct {
    Blocker *blocker;
    LIST(Candidate) candidates;
    LIST(Stmt **) waiting; /* the statements that could tell */
    SymbolSet scalars;     /* that the others use */
    int conditions;        /* open around the statement at hand */
    const char *obstacle;
} Survey;

static void survey_stmt(Survey *survey, Stmt **slot);

static void obstruct(Survey *survey, const char *why)
{
    survey->obstacle = survey->obstacle ? survey->obstacle : why;
}

static void must_wait(Survey *survey, Stmt **slot, const char *why)
{
    list_add(&survey->waiting, slot);
    if (!survey->conditions)
        obstruct(survey, why ? why
                             : string_format("line %d could tell that a step has not finished",
                                             (*slot)->location.line));
}

static bool is_compound_literal(Expr *expr, void *unused)
{
    (void)unused;
    return expr->kind == EXPR_COMPOUND_LITERAL;
}

static bool is_directive(Stmt *stmt, void *unused)
{
    (void)unused;
    return stmt->kind == STMT_DIRECTIVE;
}

static bool only_computes(Survey *survey, Stmt *stmt)
{
    Effects effects = effects_of_stmt(stmt);
    if (effects.reads_memory || effects.writes_memory || effects.has_atomics || effects.has_unknown_effects ||
        effects.returns || effects.jumps || stmt_any(stmt, is_directive, NULL))
        return false;
    SymbolList lists[] = {effects.read, effects.written};
    for (int i = 0; i < COUNT_OF(lists); i++)
        list_each (variable, lists[i])
            if (!type_is_scalar(variable->type))
                return false;
    set_add_all(&survey->scalars, effects.read);
    set_add_all(&survey->scalars, effects.written);
    return true;
}

static bool header_only_computes(Survey *survey, const Stmt *stmt)
{
    return only_computes(survey,
                         stmt_block(STMTS(stmt->init, stmt->value ? stmt_expression(stmt->value) : NULL,
                                          stmt->step ? stmt_expression(stmt->step) : NULL)));
}

/* Data clauses do nothing on the host. A compute construct that may run serially would not wait. */
static bool is_idle(const Directive *directive)
{
    DirectiveKind kind = directive->kind;
    if (!directive_is_compute(kind) && kind != DIRECTIVE_DATA && kind != DIRECTIVE_UPDATE &&
        kind != DIRECTIVE_WAIT)
        return false;
    list_each (clause, directive->clauses) {
        if (clause->kind == CLAUSE_IF || clause->kind == CLAUSE_SELF)
            return false;
        list_each (argument, clause->arguments)
            if (!expr_is_pure(argument))
                return false;
    }
    return true;
}

static void survey_directive(Survey *survey, Stmt **slot)
{
    Stmt *stmt = *slot;
    ComputeRegion *region = map_get(&survey->blocker->regions, stmt);
    if (!is_idle(stmt->directive) || (region && (region->before.count || region->after.count)))
        must_wait(survey, slot, NULL);
    else if (region)
        survey_stmt(survey, &region->cores_version);
    else if (stmt->body)
        survey_stmt(survey, &stmt->body);
}

static void survey_core_loop(Survey *survey, Stmt **slot, CoreLoop *core)
{
    Sweep *sweep = NEW(Sweep);
    const char *why_not = describe_sweep(core, sweep);
    if (why_not) {
        must_wait(
            survey, slot,
            string_format("%s at line %d %s", loop_title(core->loop), core->loop->location.line, why_not));
        return;
    }
    list_add(&survey->candidates, (Candidate){core, sweep});
    SymbolList read = effects_of_stmt(core->loop).read;
    list_each (variable, read)
        if (type_is_scalar(variable->type))
            set_add(&survey->scalars, variable);
}

static void survey_stmt(Survey *survey, Stmt **slot)
{
    Stmt *stmt = *slot;
    Program *program = survey->blocker->program;
    if (!stmt)
        return;
    if (is_core_loop(stmt, program)) {
        survey_core_loop(survey, slot, map_get(&program->core_loops, stmt));
    } else if (stmt->kind == STMT_DIRECTIVE) {
        survey_directive(survey, slot);
    } else if (stmt->kind == STMT_BLOCK || stmt->kind == STMT_SEQUENCE) {
        if (declares_memory(stmt->statements))
            obstruct(survey, "it declares memory that may not outlast a step");
        for (int i = 0; i < stmt->statements.count; i++)
            survey_stmt(survey, &stmt->statements.items[i]);
    } else if ((stmt->kind == STMT_IF || stmt_is_loop(stmt)) && header_only_computes(survey, stmt)) {
        if (stmt->init && declares_memory(STMTS(stmt->init, stmt->body)))
            obstruct(survey, "it declares memory that may not outlast a step");
        survey->conditions += stmt->kind == STMT_IF;
        survey_stmt(survey, &stmt->body);
        survey_stmt(survey, &stmt->otherwise);
        survey->conditions -= stmt->kind == STMT_IF;
    } else if (stmt_any(stmt, is_core_loop, program) || !only_computes(survey, stmt)) {
        must_wait(survey, slot, NULL);
    }
}

/* A sweep that reached such a scalar through a pointer would do so too late. */
static void require_plain_scalars(Survey *survey)
{
    const Exposures *exposures = survey->blocker->program->facts.exposures;
    StmtList loops = {0};
    list_each (candidate, survey->candidates)
        list_add(&loops, candidate.core->loop);
    Changes changes = changes_of(stmt_block(loops));
    list_each (scalar, survey->scalars.list)
        if ((variable_has_alias(exposures, scalar) || variable_may_have_foreign_alias(exposures, scalar)) &&
            !type_is_const(scalar->type) && pointer_may_reach(&changes, expr_name(scalar)))
            obstruct(survey, string_format("a pointer may lead to '%s'", scalar->name));
}

static Stmt *finishing(void)
{
    return stmt_intrinsic_call(INTRINSIC_FINISH_SWEEPS, NO_EXPRS);
}

static bool holds_shared_loop(Stmt *stmt, void *context)
{
    const Blocker *blocker = context;
    const ComputeRegion *region = map_get(&blocker->regions, stmt);
    return region ? stmt_any(region->cores_version, is_core_loop, blocker->program)
                  : is_core_loop(stmt, blocker->program);
}

static bool block_loop(Stmt **slot, void *context)
{
    Blocker *blocker = context;
    Stmt *loop = *slot;
    Unit *unit = blocker->program->unit;
    ComputeRegion *region = map_get(&blocker->regions, loop);
    if (region)
        walk_stmt(&region->cores_version, &(Visitor){.stmt = block_loop, .context = blocker});
    /* The loop under a pragma must stay where it is. */
    if (region || is_core_loop(loop, blocker->program) || loop->kind == STMT_PRAGMA)
        return false;
    if (!stmt_may_repeat(loop) || !stmt_any(loop, holds_shared_loop, blocker))
        return true;

    Survey survey = {.blocker = blocker};
    survey_stmt(&survey, slot);
    require_plain_scalars(&survey);
    if (jumps_into(loop, blocker->function).count || stmt_any_expr(loop, is_compound_literal, NULL))
        obstruct(&survey, "it has a label or a compound literal");
    if (survey.obstacle || !survey.candidates.count) {
        unit_report(unit, loop->location, "multicore: %s is not blocked for the cache: %s", loop_title(loop),
                    survey.obstacle ? survey.obstacle : "it has no sweep that can wait");
        return true;
    }
    list_each (candidate, survey.candidates)
        candidate.core->sweep = candidate.sweep;
    list_each (waiting, survey.waiting)
        *waiting = stmt_sequence(STMTS(finishing(), *waiting));
    *slot = stmt_block(STMTS(loop, finishing()));
    unit_report(
        unit, loop->location,
        "multicore: %s is blocked for the cache: several steps run in one pass, where their addresses allow",
        loop_title(loop));
    return false;
}

void block_time_loops(Program *program)
{
    if (!unit_allows(program->unit, OPTIMISATION_TIME_FUSION))
        return;
    Blocker blocker = {.program = program};
    SymbolSet functions = {0};
    list_each (region, program->regions) {
        map_put(&blocker.regions, region->construct, region);
        set_add(&functions, region->function->symbol);
    }
    exchange_bodies_of_copies(program);
    list_each (function, functions.list) {
        blocker.function = function;
        walk_stmt(&function->body, &(Visitor){.stmt = block_loop, .context = &blocker});
    }
    exchange_bodies_of_copies(program);
}
