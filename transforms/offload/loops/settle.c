/* Works from the outside in. A scalar that every iteration writes before it reads is declared in the body,
 * and moves on inwards from there:
 *
 *     for (i = 0; ...)                          for (int i = 0; ...)
 *         for (j = 0; ...) {           ->           for (int j = 0; ...) {
 *             t = a[i][j]; ...                          double t; t = a[i][j]; ...
 */
#include "transforms/offload/loops/settle.h"

#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/edit/rewrite.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/syntax/loop_plans.h"
#include "transforms/analysis/values/atomic.h"
#include "transforms/offload/loops/privates.h"
#include "transforms/offload/loops/settler.h"

static void warn_of_mark(Unit *unit, ReportLine line, const char *outcome)
{
    warning_at(unit->diagnostics, line.location, "%s; %s", line.text, outcome);
}

void keep_serial(Unit *unit, Report *report, Stmt *loop, const char *reason)
{
    if (loop->plan->mode == LOOP_PARALLEL) {
        report_add(&unit->wrong_marks, loop->location, "%s is marked independent, but %s", loop_title(loop),
                   reason);
        if (unit->has_found_scans)
            warn_of_wrong_marks(unit);
    }
    report_add(report, loop->location, "%s stays serial: %s", loop_title(loop), reason);
    loop->plan->has_drawn_warning |= loop->plan->mode == LOOP_PARALLEL;
    loop->plan->why_serial = reason;
    loop->plan->mode = LOOP_SERIAL;
}

void warn_of_wrong_marks(Unit *unit)
{
    list_each (line, unit->wrong_marks)
        warn_of_mark(unit, line, "it runs serially");
    unit->wrong_marks.count = 0;
    unit->has_found_scans = true;
}

/* Moves the loop's lines whose title is followed by those words to the result. */
static Report take_lines(Report *report, const Stmt *loop, const char *words)
{
    Report taken = {0};
    int kept = 0;
    list_each (line, *report) {
        if (location_equal(line.location, loop->location) &&
            string_starts_with(line.text, string_format("%s %s", loop_title(loop), words)))
            list_add(&taken, line);
        else
            report->items[kept++] = line;
    }
    report->count = kept;
    return taken;
}

void withdraw_no_scan_note(Unit *unit, const Stmt *loop)
{
    take_lines(&unit->report, loop, "is no scan: ");
}

void withdraw_serial_note(Unit *unit, const Stmt *loop, const char *form)
{
    take_lines(&unit->report, loop, "stays serial: ");
    Report marks = take_lines(&unit->wrong_marks, loop, "is marked ");
    list_each (line, marks)
        warn_of_mark(unit, line, string_format("it runs as %s, with the serial results", form));
}

static bool note_atomic_target(Stmt *stmt, void *context)
{
    SymbolSet *targets = context;
    Atomic atomic;
    if (stmt_is_directive(stmt, DIRECTIVE_ATOMIC) && atomic_recognise(stmt, &atomic) &&
        expr_variable(atomic.target))
        set_add(targets, expr_variable(atomic.target));
    return false;
}

SymbolSet variables_updated_atomically(Stmt *stmt)
{
    SymbolSet targets = {0};
    stmt_any(stmt, note_atomic_target, &targets);
    return targets;
}

bool settler_finds_live_after(const Settler *settler, Stmt *loop, Symbol *variable, bool is_index)
{
    const Offloaded *code = settler->code;
    return liveness_after(settler->liveness, loop, variable,
                          code->is_read_at_end(variable, is_index, code->context));
}

/* Where an outermost loop stopped, if its header does not say, is a result: of a search, or of a test for
 * convergence. */
static bool index_only_counts(const Settler *settler, const Stmt *loop)
{
    LoopShape shape;
    return !map_get(&settler->outermost, loop) || !loop_recognise(loop, &shape);
}

/* for (i = 0; ...) -> for (int i = 0; ...), wherever nobody may miss the value. */
static void declare_index(const Settler *settler, Stmt *loop)
{
    Symbol *index = loop_initialised_variable(loop);
    const Stmt *init = stmt_unbraced(loop->init);
    if (!index || init->kind != STMT_EXPRESSION || init->value->kind != EXPR_ASSIGN ||
        expr_mentions(init->value->right, index))
        return;
    bool is_private = loop->plan->directive && loop->plan->mode != LOOP_SERIAL;
    if (!is_private && settler_finds_live_after(settler, loop, index, index_only_counts(settler, loop)))
        return;
    /* Routines see a `declare` variable, and a jump into the body brings the index's earlier value. */
    if (!is_private && (index->offload || effects_of_stmt(loop->body).jumps))
        return;
    Symbol *own = private_variable_like(index);
    loop->init = stmt_define(own, init->value->right);
    loop->init->location = init->location;
    replace_variable(loop, index, own);
}

static void declare_explicit_privates(const Settler *settler, Stmt **slot)
{
    Stmt *loop = *slot;
    const Stmt *init = stmt_unbraced(loop->init);
    const Symbol *own_index = init && init->kind == STMT_DECLARATION ? init->symbol : NULL;
    ExprList privates = {0};
    list_each (variable, loop->plan->privates)
        if (!own_index || expr_variable(variable) != own_index)
            list_add(&privates, variable);
    loop->plan->privates = NO_EXPRS;
    Stmt *innermost = loop;
    for (Stmt *inner; (inner = tightly_nested_loop(innermost)) && inner->plan->is_collapsed;
         innermost = inner)
        declare_index(settler, inner);
    /* A serial loop has one copy, which carries values from each iteration to the next. */
    declare_privates(settler->code->program->unit, privates,
                     loop->plan->mode == LOOP_SERIAL ? slot : &innermost->body);
}

/* ---- Reductions */

void loop_add_reduction(Stmt *loop, Reduction reduction)
{
    Symbol *root = clause_variable_root(reduction.variable);
    if (!root || !stmt_mentions(loop->body, root))
        return;
    list_each (listed, loop->plan->reductions)
        if (expr_equal(listed.variable, reduction.variable))
            return;
    list_add(&loop->plan->reductions,
             (Reduction){reduction.op, expr_copy(reduction.variable), reduction.is_implicit});
}

static bool normalise_reductions(Stmt **slot, void *context)
{
    const Settler *settler = context;
    Stmt *loop = *slot;
    if (!loop->plan)
        return true;
    ReductionList written = loop->plan->reductions;
    loop->plan->reductions = (ReductionList){0};
    list_each (reduction, written)
        if ((reduction.variable = variable_as_span(settler->code->program->unit, reduction.variable)))
            loop_add_reduction(loop, reduction);
    return true;
}

/* ---- The walk */

typedef struct {
    Settler *settler;
    ReductionList inherited;
} Level;

static bool settle_loop(Stmt **slot, void *context)
{
    const Level *level = context;
    Stmt *loop = *slot;
    if (loop->kind != STMT_FOR || !loop->plan)
        return true;
    int outer_last_values = level->settler->last_values.count;

    declare_index(level->settler, loop);
    declare_explicit_privates(level->settler, slot);
    list_each (reduction, level->inherited)
        if (!loop_reduces_part_of(loop, clause_variable_root(reduction.variable)))
            loop_add_reduction(loop, reduction);
    const char *why_not = loop->plan->mode == LOOP_SERIAL ? NULL : settle_scalars(level->settler, loop);
    Unit *unit = level->settler->code->program->unit;
    if (why_not)
        keep_serial(unit, &unit->report, loop, why_not);

    Level inner = {level->settler, loop->plan->reductions};
    walk_stmt(&loop->body, &(Visitor){.stmt = settle_loop, .context = &inner});
    level->settler->last_values.count = outer_last_values;

    return false;
}

/* First of all, so that no inner index looks like a scalar that an outer loop must make private. */
static void declare_indices(Stmt **slot, void *settler)
{
    if ((*slot)->kind == STMT_FOR && (*slot)->plan)
        declare_index(settler, *slot);
}

static bool note_outermost(Stmt **slot, void *loops)
{
    if (stmt_is_loop(*slot))
        map_put(loops, *slot, *slot);
    return !stmt_is_loop(*slot);
}

void settle_loops(const Offloaded *code)
{
    Settler settler = {.code = code, .liveness = liveness_in(code->body)};
    Stmt *body = code->body;
    walk_stmt(&body, &(Visitor){.stmt = note_outermost, .context = &settler.outermost});
    walk_stmt(&body,
              &(Visitor){.stmt = normalise_reductions, .after_stmt = declare_indices, .context = &settler});
    drop_unused_declarations(body);
    settler.liveness = liveness_in(body);
    walk_stmt(&body, &(Visitor){.stmt = settle_loop, .context = &(Level){&settler, code->reductions}});
    drop_unused_declarations(body);
}
