/* Brackets the host code in which nothing can tell that a region has not finished.
 *
 *     for (t = 0; t < steps; t++) {            { deferral deferred;
 *         region;                                for (t = 0; t < steps; t++) {
 *         if (t % 100 == 0)                          region;
 *             printf(...);                           if (t % 100 == 0)
 *     }                                                  wait_now(), printf(...);
 *                                                } }
 *
 * The device's memory is its own, so plain host code cannot tell, and the runtime waits by itself before a
 * transfer or an acc_ call. What can tell is the outside world: clocks, output, other threads. Under
 * -gpu=managed any access through a pointer can too, and a branch that makes one begins with a wait. */
#include <string.h>

#include "ast/edit/build.h"
#include "ast/inspect/spell.h"
#include "ast/library.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/syntax/jumps.h"
#include "transforms/analysis/syntax/lvalues.h"
#include "transforms/optimise/shared_memory.h"
#include "transforms/passes.h"
#include "transforms/program/program.h"

typedef struct {
    Program *program;
    Symbol *function;
    Map surveys;           /* function -> Survey */
    SymbolList unfinished; /* the functions that are being surveyed, the innermost last */
    SymbolList guarded;    /* functions whose telling calls have their waits */
    bool may_share_memory, shares_heap;
} Deferrer;

typedef struct {
    Deferrer *deferrer;
    bool inserts_waits;
    int conditions, clauses; /* open around the node being visited */
    const Expr *addressed;   /* the operand of the last `&`, which is no access */
    bool has_region, has_waits;
    bool is_probe, has_waited; /* it only asks about a branch; it is in one that began with a wait */
    bool touches_heap, recurs;
    const char *obstacle; /* what would tell every time, or cannot be given a wait of its own */
} Survey;

static Survey survey_of(Deferrer *deferrer, Stmt **slot, bool inserts_waits);
static Visitor surveyor(Survey *survey);

static void obstruct(Survey *survey, const char *what, Location location)
{
    if (!survey->obstacle)
        survey->obstacle =
            string_format("%s at line %d could tell that it has not finished", what, location.line);
}

/* ---- Calls */

static bool is_one_of(const char *name, const char *const *names, int count)
{
    for (int i = 0; i < count; i++)
        if (string_equal(name, names[i]))
            return true;
    return false;
}

static bool is_silent_library_function(const Deferrer *deferrer, const Symbol *function)
{
    static const char *const on_host_memory[] = {"malloc", "calloc",  "realloc", "free",
                                                 "memcpy", "memmove", "memset",  "memcmp",
                                                 "strlen", "strcmp",  "rand",    "drand48"};
    if (library_is_pure(function))
        return true;
    bool is_system = function->location.file && function->location.file->is_system;
    if (function->body && !is_system)
        return false;
    return (!deferrer->may_share_memory &&
            is_one_of(function->name, on_host_memory, COUNT_OF(on_host_memory))) ||
           symbol_is_from_openacc(function);
}

static const Survey *function_survey(Deferrer *deferrer, Symbol *function)
{
    Survey *survey = map_get(&deferrer->surveys, function);
    if (survey)
        return survey;
    survey = NEW(Survey);
    survey->obstacle = "recursion";
    map_put(&deferrer->surveys, function, survey);
    list_add(&deferrer->unfinished, function);
    *survey = survey_of(deferrer, &function->body, false);
    deferrer->unfinished.count--;
    return survey;
}

/* Whether the callee's body can run deferred, given waits of its own. A routine cannot be given any, since
 * its body is also the device's. */
static bool sees_through(Survey *survey, Symbol *callee)
{
    Deferrer *deferrer = survey->deferrer;
    if (!callee->body || callee->is_inline_only)
        return false;
    /* A function that calls itself does nothing there that the rest of its body does not. */
    if (deferrer->unfinished.count && list_last(deferrer->unfinished) == callee) {
        survey->recurs = true;
        return !survey->clauses;
    }
    const Survey *inner = function_survey(deferrer, callee);
    survey->has_region |= inner->has_region;
    if (inner->obstacle || (inner->has_waits && (callee->offload || survey->clauses)))
        return false;
    survey->has_waits |= inner->has_waits;
    if (survey->inserts_waits && inner->has_waits && !list_has(deferrer->guarded, callee)) {
        list_add(&deferrer->guarded, callee);
        survey_of(deferrer, &callee->body, true);
    }
    return true;
}

static bool is_wait(const Expr *expr)
{
    return expr->kind == EXPR_BINARY && expr->op == OP_COMMA &&
           expr_called_intrinsic(expr->left) == INTRINSIC_WAIT_NOW;
}

static Expr *after_wait(Expr *expr)
{
    Expr *both = expr_binary(OP_COMMA, expr_intrinsic_call(INTRINSIC_WAIT_NOW, NULL, NO_EXPRS), expr);
    both->location = expr->location;
    return both;
}

static void survey_call(Expr **slot, void *context)
{
    Survey *survey = context;
    Expr *call = *slot;
    if (call->kind != EXPR_CALL || call->left->kind == EXPR_FOREIGN)
        return;
    Symbol *callee = expr_callee(call);
    if (callee && (is_silent_library_function(survey->deferrer, callee) || sees_through(survey, callee)))
        return;
    if (!survey->conditions || survey->clauses || library_returns_twice(callee)) {
        obstruct(survey, string_format("the call of '%s'", expr_spelling(call->left)), call->location);
        return;
    }
    survey->has_waits = true;
    if (survey->inserts_waits)
        *slot = after_wait(call);
}

/* ---- Everything else */

static bool follows_pointer(const Expr *expr)
{
    bool is_access = expr->kind == EXPR_INDEX || (expr->kind == EXPR_UNARY && expr->op == OP_DEREFERENCE);
    return is_access && expr_unconverted(expr->left)->type->kind == TYPE_POINTER &&
           type_is_arithmetic(expr->type);
}

/* Notes the places that an address is taken of, or that only lead to a part of themselves. */
static void survey_heap_access(Survey *survey, Expr *expr)
{
    if (!expr_is_indirection(expr) && expr->kind != EXPR_MEMBER)
        return;
    bool is_access =
        expr != survey->addressed && expr->type->kind != TYPE_ARRAY && expr->type->kind != TYPE_FUNCTION;
    if (lvalue_container(expr))
        survey->addressed = lvalue_container(expr);
    const Expr *whole = expr;
    while (lvalue_container(whole))
        whole = lvalue_container(whole);
    if (!is_access || !expr_is_indirection(whole))
        return;
    survey->touches_heap = true;
    if (!survey->has_waited)
        obstruct(survey, string_format("the access to '%s'", expr_spelling(expr)), expr->location);
}

static bool survey_expr(Expr **slot, void *context)
{
    Survey *survey = context;
    Expr *expr = *slot;
    if (is_wait(expr)) {
        survey->has_waits = true;
        return false;
    }
    if (survey->deferrer->shares_heap)
        survey_heap_access(survey, expr);
    if (expr->kind == EXPR_UNARY && expr->op == OP_ADDRESS)
        survey->addressed = expr->left;
    if ((expr->type->qualifiers & (QUALIFIER_VOLATILE | QUALIFIER_ATOMIC)) ||
        (survey->deferrer->may_share_memory && !survey->deferrer->shares_heap && follows_pointer(expr) &&
         expr != survey->addressed))
        obstruct(survey, string_format("the access to '%s'", expr_spelling(expr)), expr->location);
    bool is_logical = expr->kind == EXPR_BINARY && (expr->op == OP_AND || expr->op == OP_OR);
    if (!is_logical && expr->kind != EXPR_CONDITIONAL)
        return true;
    Visitor visitor = surveyor(survey);
    walk_expr(is_logical ? &expr->left : &expr->condition, &visitor);
    survey->conditions++;
    if (!is_logical)
        walk_expr(&expr->left, &visitor);
    walk_expr(&expr->right, &visitor);
    survey->conditions--;
    return false;
}

static void survey_directive(Survey *survey, Stmt *stmt)
{
    Visitor visitor = surveyor(survey);
    survey->clauses++;
    list_each (clause, stmt->directive->clauses)
        for (int i = 0; i < clause->arguments.count; i++)
            walk_expr(&clause->arguments.items[i], &visitor);
    survey->clauses--;
    if (stmt_is_compute_region(stmt))
        survey->has_region = true;
    else
        walk_stmt(&stmt->body, &visitor);
}

static bool is_openmp(const Stmt *stmt)
{
    return stmt->kind == STMT_PRAGMA && string_starts_with(stmt->text, "omp");
}

static bool is_target(Stmt *stmt, void *unused)
{
    (void)unused;
    return stmt->kind == STMT_LABEL || stmt->kind == STMT_CASE;
}

static bool begins_with_wait(const Stmt *branch)
{
    const Stmt *first =
        branch->kind == STMT_BLOCK && branch->statements.count ? branch->statements.items[0] : NULL;
    return first && first->kind == STMT_EXPRESSION && is_wait(first->value) &&
           first->value->right->kind == EXPR_CAST;
}

/* One wait at its start serves all of a branch's accesses, if it launches nothing and has no other way in. */
static bool wants_wait(const Survey *survey, Stmt **branch)
{
    if (!survey->deferrer->shares_heap || !*branch || survey->is_probe || survey->has_waited ||
        survey->clauses)
        return false;
    Survey probe = {.deferrer = survey->deferrer, .conditions = 1, .is_probe = true};
    Visitor visitor = surveyor(&probe);
    walk_stmt(branch, &visitor);
    return probe.touches_heap && !probe.has_region && !probe.recurs && !stmt_any(*branch, is_target, NULL);
}

static void survey_branch(Survey *survey, Stmt **branch)
{
    bool waits = wants_wait(survey, branch);
    survey->has_waits |= waits;
    if (waits && survey->inserts_waits && !begins_with_wait(*branch)) {
        Location location = (*branch)->location;
        Stmt *wait = stmt_expression(after_wait(expr_cast(expr_int(0), type_basic(TYPE_VOID))));
        *branch = stmt_block(STMTS(wait, *branch));
        (*branch)->location = location;
    }
    Visitor visitor = surveyor(survey);
    survey->has_waited |= waits;
    walk_stmt(branch, &visitor);
    survey->has_waited &= !waits;
}

static bool survey_stmt(Stmt **slot, void *context)
{
    Survey *survey = context;
    Stmt *stmt = *slot;
    if (stmt->kind == STMT_ASM || is_openmp(stmt))
        obstruct(survey, stmt->kind == STMT_ASM ? "the 'asm'" : "the OpenMP directive", stmt->location);
    if (stmt_declares_cleanup(stmt))
        obstruct(survey, string_format("the cleanup of '%s'", stmt->symbol->name), stmt->location);
    if (jump_skips_cleanups(stmt))
        obstruct(survey, "the computed 'goto'", stmt->location);
    if (stmt->kind == STMT_DIRECTIVE) {
        survey_directive(survey, stmt);
        return false;
    }
    if (stmt->kind != STMT_IF && stmt->kind != STMT_SWITCH)
        return true;
    Visitor visitor = surveyor(survey);
    walk_expr(&stmt->value, &visitor);
    survey->conditions++;
    survey_branch(survey, &stmt->body);
    survey_branch(survey, &stmt->otherwise);
    survey->conditions--;
    return false;
}

static Visitor surveyor(Survey *survey)
{
    return (Visitor){.stmt = survey_stmt, .expr = survey_expr, .after_expr = survey_call, .context = survey};
}

static Survey survey_of(Deferrer *deferrer, Stmt **slot, bool inserts_waits)
{
    Survey survey = {.deferrer = deferrer, .inserts_waits = inserts_waits};
    Visitor visitor = surveyor(&survey);
    walk_stmt(slot, &visitor);
    return survey;
}

/* ---- The reason that each region keeps */

typedef struct {
    Deferrer *deferrer;
    const char *reason;
    SymbolList visited;
} Marker;

static void mark_regions(Marker *marker, Stmt **slot);

static bool mark_region(Stmt **slot, void *context)
{
    if (!stmt_is_compute_region(*slot))
        return true;
    const Marker *marker = context;
    Map *reasons = &marker->deferrer->program->not_deferred;
    if (map_get(reasons, (*slot)->directive))
        map_put(reasons, (*slot)->directive, (void *)marker->reason);
    return false;
}

static bool mark_callee(Expr **slot, void *context)
{
    Marker *marker = context;
    Symbol *callee = expr_callee(*slot);
    if (callee && callee->body && !list_has(marker->visited, callee) &&
        function_survey(marker->deferrer, callee)->has_region) {
        list_add(&marker->visited, callee);
        mark_regions(marker, &callee->body);
    }
    return !is_wait(*slot);
}

static void mark_regions(Marker *marker, Stmt **slot)
{
    walk_stmt(slot, &(Visitor){.stmt = mark_region, .expr = mark_callee, .context = marker});
}

/* ---- Brackets */

static bool defer_loop(Deferrer *deferrer, Stmt **slot, Survey survey)
{
    Stmt *loop = *slot;
    if (jumps_into(loop, deferrer->function).count)
        obstruct(&survey, "a jump into the loop", loop->location);
    mark_regions(&(Marker){.deferrer = deferrer, .reason = survey.obstacle}, slot);
    if (survey.obstacle)
        return false;
    survey_of(deferrer, slot, true);
    Symbol *guard = symbol_variable("deferred", type_intrinsic(INTRINSIC_DEFERRAL, NO_EXPRS));
    guard->is_generated = false; /* nothing uses it, but it must be printed */
    *slot = stmt_block(STMTS(stmt_define(guard, NULL), loop));
    (*slot)->location = loop->location;
    unit_report(deferrer->program->unit, loop->location,
                "defer-wait: the regions in this loop are not waited for one by one");
    return true;
}

/* Several regions in a row share one wait. Plain calls keep the scope of declarations between them. */
static void defer_runs(Deferrer *deferrer, Stmt *block)
{
    StmtList *statements = &block->statements;
    int first = -1, last = -1;
    for (int i = 0; i <= statements->count; i++) {
        Stmt *stmt = i < statements->count ? statements->items[i] : NULL;
        Survey survey = stmt ? survey_of(deferrer, &stmt, false) : (Survey){0};
        if (stmt && !survey.obstacle && !survey.has_waits && stmt->kind != STMT_PRAGMA &&
            !jumps_out_of(stmt).count && !jumps_into(stmt, deferrer->function).count) {
            first = survey.has_region && first < 0 ? i : first;
            last = survey.has_region ? i : last;
            continue;
        }
        if (first < last) {
            list_insert(statements, last + 1, stmt_intrinsic_call(INTRINSIC_DEFER_END, NO_EXPRS));
            list_insert(statements, first, stmt_intrinsic_call(INTRINSIC_DEFER_BEGIN, NO_EXPRS));
            i += 2;
        }
        first = last = -1;
    }
}

static bool place_brackets(Stmt **slot, void *context)
{
    Deferrer *deferrer = context;
    Stmt *stmt = *slot;
    if (stmt_is_function_definition(stmt)) {
        deferrer->function = stmt->symbol;
        return function_survey(deferrer, stmt->symbol)->has_region;
    }
    if (stmt_is_compute_region(stmt))
        return false;
    if (stmt->kind == STMT_PRAGMA && stmt->body && stmt_is_loop(stmt->body)) {
        /* Nothing may come between a foreign pragma and its loops. */
        Stmt *innermost = stmt->body;
        while (stmt_is_loop(stmt_unbraced(innermost->body)) && strstr(stmt->text, "collapse"))
            innermost = stmt_unbraced(innermost->body);
        walk_stmt(&innermost->body, &(Visitor){.stmt = place_brackets, .context = deferrer});
        return false;
    }
    if (stmt->kind == STMT_BLOCK)
        defer_runs(deferrer, stmt);
    if (!stmt_may_repeat(stmt))
        return true;
    Survey survey = survey_of(deferrer, slot, false);
    return survey.has_region && !defer_loop(deferrer, slot, survey);
}

/* A statement expression's last statement gives its value, so it gets no brackets. */
static bool skip_expression(Expr **slot, void *context)
{
    (void)slot;
    (void)context;
    return false;
}

static bool prepare(Stmt **slot, void *context)
{
    Deferrer *deferrer = context;
    Directive *directive = (*slot)->directive;
    if (!directive)
        return true;
    if (directive_is_compute(directive->kind))
        map_put(&deferrer->program->not_deferred, directive,
                unit_allows(deferrer->program->unit, OPTIMISATION_DEFER_WAIT) ? "it is in no host loop"
                                                                              : "defer-wait is disabled");

    return true;
}

void defer_waits(Program *program)
{
    Unit *unit = program->unit;
    Deferrer deferrer = {.program = program,
                         .may_share_memory = unit->options.shares_heap || unit_may_share_memory(unit),
                         .shares_heap = unit->options.shares_heap};
    walk_stmt(&unit->root, &(Visitor){.stmt = prepare, .context = &deferrer});
    if (unit_allows(unit, OPTIMISATION_DEFER_WAIT))
        walk_stmt(&unit->root,
                  &(Visitor){.stmt = place_brackets, .expr = skip_expression, .context = &deferrer});
}
