/* A loop that calls worker or vector routines whose loops are short. The general mapping would give each
 * iteration a block, most of whose threads had nothing to do. The one part is the same loop with calls of
 * `seq` copies of the routines, which any schedule can take.
 *
 * A gang may have a single thread, and a region that could tell its gangs apart is never offered. */
#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/walk.h"
#include "transforms/analysis/syntax/loop_plans.h"
#include "transforms/directives/routine.h"
#include "transforms/schedules/band/estimate.h"
#include "transforms/schedules/items/routine_work.h"

static bool call_copy(Expr *call, void *program);

static Symbol *copy_for_one_thread(Program *program, Routine *routine)
{
    if (routine->for_one_thread)
        return routine->for_one_thread->twin;
    Symbol settled = *routine->twin;
    settled.body = routine->body;
    Symbol *twin = clone_function(&settled, NULL);
    twin->name = string_format("%s_seq", settled.name);
    twin->linkage = LINKAGE_INTERNAL;
    twin->is_generated = true;
    twin->offload = NULL;
    twin->twin = NULL;
    make_loops_serial(twin->body);
    stmt_any_expr(twin->body, call_copy, program);

    routine->for_one_thread = NEW(Routine);
    *routine->for_one_thread = (Routine){.twin = twin, .body = twin->body};
    list_add(&program->routines, routine->for_one_thread);
    return twin;
}

static bool call_copy(Expr *call, void *program)
{
    if (!expr_calls_team_routine(call))
        return false;
    Expr *name = expr_name(copy_for_one_thread(program, routine_called(program, call)));
    name->location = call->left->location;
    call->left = expr_decayed(name);
    return false;
}

const char *match_item_threads(Variant *variant)
{
    Kernel *kernel = variant->kernel;
    if (!stmt_calls_team_routine(kernel->body))
        return NO_TEAM_CALL;
    RoutineWork work = routine_work_of(kernel);
    if (work.has_unseen_call)
        return "a routine is in another file, calls itself, or is one of too many";
    if (work.has_large_storage)
        return "a routine has a local array of large or unknown size";
    int64_t longest = 0;
    if (work.has_unknown_loop || (constant_integer(work.longest, &longest) && longest > SHORT_LOOP))
        return "a loop of its routines may be long";

    Stmt *body = clone_stmt(kernel->body, NULL);
    stmt_any_expr(body, call_copy, kernel->program);
    Kernel *part = kernel_part(kernel, "items", body);
    part->first_schedule = kernel->first_schedule;
    list_add(&variant->parts, part);
    const Band *band = band_shared(part);
    require_many_items(variant, band, band->innermost);
    variant_require(variant, expr_folded(OP_LESS_EQUAL, work.longest, expr_int(SHORT_LOOP)),
                    "the loops of its routines are short");
    variant_explain(variant,
                    "items: the loops of its routines are short, so a thread calls seq copies of them%s",
                    variant_remark(variant));
    return NULL;
}
