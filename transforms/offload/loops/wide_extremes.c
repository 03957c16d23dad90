/* An `int` maximum of wider integers depends on the order only if it takes one that does not fit. So it is
 * found in the wide type, and a loop that changes no memory is run again, in order, if that has happened:
 *
 *     for (...)                          long most_wide = most;
 *         if (n[i] > most)       ->      for (...) most_wide = n[i] > most_wide ? n[i] : most_wide;
 *             most = n[i];               if ((int)most_wide == most_wide) most = most_wide; else the loop;
 *
 * Each value that is taken lies between the first and the last, so those two are all that need be tested. */
#include "transforms/offload/loops/wide_extremes.h"

#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/edit/rewrite.h"
#include "ast/inspect/spell.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/flow/scalars.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/syntax/loop_plans.h"
#include "transforms/analysis/syntax/widening.h"
#include "transforms/offload/loops/privates.h"
#include "transforms/offload/loops/settler.h"
#include "transforms/offload/reductions/update_rewriting.h"

/* The one wider integer type that all the updates compare in; NULL if the variable is no such extreme. */
static Type *wide_type(const Symbol *variable, const Reducing *reducing)
{
    if (!reducing->obstacle || reducing->has_other_use ||
        (reducing->op != REDUCE_MAX && reducing->op != REDUCE_MIN) || !type_is_integer(variable->type) ||
        variable->type->kind == TYPE_BOOL || variable->type->qualifiers)
        return NULL;
    Type *wide = type_unqualified(reducing->updates.items[0].update.steps.items[0].type);
    list_each (placed, reducing->updates) {
        list_each (step, placed.update.steps)
            if (step.type->kind != wide->kind || !expr_is_pure(step.operand))
                return NULL;
        list_each (type, placed.update.conversions)
            if (type->kind != wide->kind && !type_holds_values_of(type, variable->type))
                return NULL;
    }
    return type_wraps_or_widens(variable->type, wide) ? wide : NULL;
}

/* A reduction that the second run can leave out. */
static bool can_be_dropped(const Reducing *reducing)
{
    list_each (placed, reducing->updates)
        list_each (step, placed.update.steps)
            if (!expr_is_pure(step.operand))
                return false;
    return reducing_is_possible(reducing);
}

/* The extremes to widen; none unless all else that the loop changes is a temporary or a reduction. */
static SymbolList narrow_extremes(const ComputeRegion *region, Stmt *loop)
{
    SymbolList narrow = {0};
    Effects effects = effects_of_stmt(loop);
    if (effects.writes_memory || effects.has_atomics || effects.has_unknown_effects || effects.jumps ||
        effects.escaping.count > 0)
        return narrow;
    list_each (variable, effects.written) {
        if (!type_is_scalar(variable->type) || variable->offload)
            return (SymbolList){0};
        Reducing reducing = reducing_of(loop, expr_name(variable));
        if (wide_type(variable, &reducing) &&
            stmt_mention_count(loop, variable) == stmt_mention_count(region->body, variable))
            list_add(&narrow, variable);
        else if (!can_be_dropped(&reducing) && scalar_is_read_first(loop, variable))
            return (SymbolList){0};
    }
    return narrow;
}

static bool keep_in_order(Stmt **slot, void *unused)
{
    LoopPlan *plan = (*slot)->plan;
    if (plan)
        *plan = (LoopPlan){.mode = LOOP_SERIAL, .privates = plan->privates};
    (void)unused;
    return true;
}

static Expr *no_step(const Update *update, const UpdateStep *step)
{
    (void)update;
    (void)step;
    return expr_cast(expr_int(0), type_basic(TYPE_VOID));
}

/* A serial copy of the loop that changes nothing but these variables. */
static Stmt *second_run(const Stmt *loop, SymbolList narrow)
{
    Stmt *again = clone_stmt(loop, NULL);
    walk_stmt(&again, &(Visitor){.stmt = keep_in_order});
    StmtList code = {0};
    SymbolList written = effects_of_stmt(again).written;
    list_each (variable, written) {
        if (list_has(narrow, variable))
            continue;
        Reducing reducing = reducing_of(again, expr_name(variable));
        if (can_be_dropped(&reducing)) {
            rewrite_updates(&reducing, NULL, no_step);
            continue;
        }
        Symbol *own = private_variable_like(variable);
        replace_variable(again, variable, own);
        list_add(&code, stmt_define(own, NULL));
    }
    list_add(&code, again);
    return stmt_block(code);
}

static Expr *fits(Symbol *variable, Symbol *wide)
{
    Expr *test = expr_binary(OP_EQUAL, expr_cast(expr_cast(expr_name(wide), variable->type), wide->type),
                             expr_name(wide));
    if (type_is_unsigned(variable->type) || !type_is_unsigned(wide->type))
        return test;
    /* As unsigned numbers, the negative ones lie beyond those that do not fit. */
    Expr *signs = expr_binary(OP_BIT_OR, expr_cast(expr_name(wide), variable->type), expr_name(variable));
    return expr_binary(OP_AND, test, expr_binary(OP_GREATER_EQUAL, signs, expr_int(0)));
}

static Symbol *widen(ComputeRegion *region, Stmt *loop, Symbol *variable)
{
    Reducing reducing = reducing_of(loop, expr_name(variable));
    Symbol *wide = symbol_variable(string_format("%s_wide", variable->name), wide_type(variable, &reducing));
    for (int i = 0; i < reducing.updates.count; i++)
        reducing.updates.items[i].update.target = expr_name(wide);
    rewrite_updates(&reducing, NULL, choosing_step);
    replace_variable(loop, variable, wide);
    loop_add_reduction(loop, (Reduction){reducing.op, expr_name(wide), false});
    list_add_once(&region->copied_back, variable);
    unit_report(region->unit, loop->location,
                "%s: '%s' is reduced as '%s'; one thread does it again if that does not fit in '%s'",
                loop_title(loop), variable->name, type_spelling(wide->type), type_spelling(variable->type));
    return wide;
}

static Stmt *with_wide_extremes(ComputeRegion *region, Stmt *loop, SymbolList narrow)
{
    Stmt *again = second_run(loop, narrow);
    StmtList code = {0};
    StmtList stores = {0};
    Expr *all_fit = NULL;
    list_each (variable, narrow) {
        Symbol *wide = widen(region, loop, variable);
        list_add(&code, stmt_define(wide, expr_convert(expr_name(variable), wide->type)));
        list_add(&stores, stmt_expression(expr_assign(expr_name(variable), expr_name(wide))));
        all_fit = expr_folded(OP_AND, all_fit, fits(variable, wide));
    }
    list_add(&code, loop);
    Stmt *choice = stmt_if(all_fit, stmt_block(stores), again);
    choice->location = again->location = loop->location;
    list_add(&code, choice);
    return stmt_block(code);
}

ReductionList widen_extremes(ComputeRegion *region, ReductionList reductions)
{
    StmtList statements = region->body->statements;
    if (region->directive->kind != DIRECTIVE_KERNELS &&
        (region->directive->kind != DIRECTIVE_PARALLEL || statements.count != 1))
        return reductions;
    list_each (loop, statements) {
        if (!loop->plan || loop->plan->mode == LOOP_SERIAL)
            continue;
        SymbolList narrow = narrow_extremes(region, loop);
        if (narrow.count == 0)
            continue;
        statements.items[loop_index] = with_wide_extremes(region, loop, narrow);
        ReductionList others = {0};
        list_each (reduction, reductions)
            if (!list_has(narrow, expr_variable(reduction.variable)))
                list_add(&others, reduction);
        reductions = others;
    }
    return reductions;
}
