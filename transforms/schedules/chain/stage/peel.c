#include "transforms/schedules/chain/stage/peel.h"

#include <stdlib.h>

#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/syntax/loop_plans.h"
#include "transforms/analysis/values/expansion.h"
#include "transforms/analysis/values/linear.h"
#include "transforms/analysis/values/traps.h"
#include "transforms/analysis/values/unused.h"
#include "transforms/directives/routine.h"
#include "transforms/program/program.h"
#include "transforms/schedules/band/band.h"
#include "transforms/schedules/band/estimate.h"
#include "transforms/schedules/chain/stage/colours.h"
#include "transforms/schedules/chain/stage/inlining.h"
#include "transforms/schedules/chain/stage/records.h"
#include "transforms/schedules/chain/stage/switches.h"
#include "transforms/schedules/stencil/unroll.h"

enum { MOST_NODES = 12000 };

static bool is_long_loop(Stmt *stmt, void *unused)
{
    (void)unused;
    LoopShape shape;
    int64_t span = 0;
    return stmt->kind == STMT_FOR &&
           (loop_recognise(stmt, &shape) || !differ_by_constant(shape.bound, shape.first, &span) ||
            llabs(span) > LONGEST_UNROLLED);
}

/* The last statement of a block, if all before it only work out values for it. */
static Stmt **last_after_preamble(const Kernel *form, Stmt **slot, bool *loads)
{
    while ((*slot)->kind == STMT_BLOCK || (*slot)->kind == STMT_SEQUENCE) {
        StmtList *statements = &(*slot)->statements;
        if (statements->count == 0)
            break;
        for (int i = 0; i + 1 < statements->count; i++) {
            Stmt *before = statements->items[i];
            if (!stmt_is_repeatable(form, before) || stmt_holds_loop(before))
                return NULL;
            *loads |= effects_of_stmt(before).reads_memory;
        }
        slot = &statements->items[statements->count - 1];
    }
    return slot;
}

/* Each cell repeats what stands between the loops, so the inner ones must leave that as it is. */
static bool changes_outer_variable(const Kernel *form, Stmt *loop)
{
    Effects effects = effects_of_stmt(loop);
    list_each (variable, effects.written)
        if (!kernel_has_result(form, variable))
            return true;
    return effects.escaping.count > 0 || !kernel_has_results_of(form, loop);
}

/* Puts each long loop's iteration in its place. A short loop around one thereby moves inside it. */
static void peel(const Kernel *form, Stmt **slot, Peeled *peeled, bool follows_loads)
{
    slot = last_after_preamble(form, slot, &follows_loads);
    Stmt *loop = slot ? *slot : NULL;
    LoopShape shape;
    if (!loop || loop->kind != STMT_FOR || loop_recognise(loop, &shape) || changes_outer_variable(form, loop))
        return;
    if (!is_long_loop(loop, NULL)) {
        if (stmt_is_parallel_loop(loop) && stmt_any(loop->body, is_long_loop, NULL))
            peel(form, &loop->body, peeled, follows_loads);
        return;
    }
    Expr *is_own_colour = spread_over_both_colours(form, peeled->iteration, &shape);
    if (peeled->count == MOST_STAGE_LOOPS || llabs(shape.constant_step) != 1 ||
        !type_is_integer(shape.index->type) || type_size(shape.index->type) > 8 ||
        !launcher_may_evaluate(form, shape.first) || !launcher_may_evaluate(form, loop_trip_count(&shape)))
        return;
    peeled->shapes[peeled->count++] = shape;
    peeled->repeats_loads |= follows_loads;
    peeled->is_ordered |= !stmt_is_parallel_loop(loop);
    Stmt *iteration = *slot = loop_iteration(loop);
    if (is_own_colour) {
        *slot = stmt_if(is_own_colour, iteration, NULL);
        slot = &(*slot)->body;
    }
    peel(form, iteration == loop->body ? slot : &iteration->body, peeled, follows_loads);
}

static bool count_node(Expr *expr, void *left)
{
    (void)expr;
    return --*(int *)left < 0;
}

static bool is_too_large(Stmt *stmt)
{

    return stmt_any_expr(stmt, count_node, &(int){MOST_NODES});
}

static bool has_plain_gangs(const Kernel *form)
{
    int64_t gangs = 0;
    return !form->gangs ||
           (form->gangs->extents.count &&
            constant_integer(gangs_in_dimensions(form->gangs, form->gangs->extents.count), &gangs) &&
            gangs == 1);
}

const char *peel_loops(const Kernel *form, Peeled *peeled)
{
    if (!has_plain_gangs(form) || stmt_calls_team_routine(form->body))
        return "its gangs, workers or vectors have parts of their own";
    if (is_too_large(form->body))
        return "its body is too large";
    Effects effects = effects_of_stmt(form->body);
    if (effects.has_atomics || effects.has_unknown_effects || effects.jumps || effects.writes_pointers)
        return "it has atomics, output, jumps or stored addresses";
    *peeled = (Peeled){.iteration = stmt_block(STMTS(clone_stmt(form->body, NULL)))};
    expand_calls(peeled->iteration);
    peel(form, &peeled->iteration, peeled, false);
    turn_switches_into_ifs(peeled->iteration);
    inline_routines(peeled->iteration, MOST_NODES);
    make_loops_serial(peeled->iteration);
    copy_records_by_member(peeled->iteration);
    unroll_short_loops(peeled->iteration, &form->program->constant_tables);
    remove_unused_variables(&peeled->iteration);
    return is_too_large(peeled->iteration) ? "its body is too large" : NULL;
}

Expr *shape_lowest_index(const LoopShape *shape)
{
    Expr *first = shape_first_index(shape);
    return shape->constant_step > 0
               ? first
               : expr_folded(OP_SUBTRACT, expr_folded(OP_ADD, first, expr_int(1)), loop_trip_count(shape));
}
