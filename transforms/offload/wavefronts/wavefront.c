#include "transforms/offload/wavefronts/wavefront.h"

#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/syntax/loop_plans.h"
#include "transforms/analysis/trace/assumptions.h"
#include "transforms/analysis/trace/summary.h"
#include "transforms/analysis/values/traps.h"

/* With fewer iterations in either loop, the diagonals are too short to repay launches and barriers. */
enum { SHORTEST_SIDE = 16 };
/* The columns of tiles that take as long as the launch of one row's scan, in cells. */
enum { COLUMNS_FOR_A_SCAN = 32 };

static void add_flattened(StmtList *list, Stmt *stmt)
{
    if (stmt->kind == STMT_BLOCK || stmt->kind == STMT_SEQUENCE)
        list_each (inner, stmt->statements)
            add_flattened(list, inner);
    else if (stmt->kind != STMT_EMPTY)
        list_add(list, stmt);
}

/* The loop that follows nothing but declarations in this one's body, and ends it; else NULL. */
static Stmt *inner_loop(const Stmt *loop, StmtList *declarations)
{
    StmtList statements = {0};
    add_flattened(&statements, loop->body);
    list_each (stmt, statements) {
        if (stmt->kind != STMT_DECLARATION)
            return stmt->plan && stmt_index == statements.count - 1 ? stmt : NULL;
        list_add(declarations, stmt);
    }
    return NULL;
}

static bool can_be_repeated(StmtList declarations, Stmt *inner)
{
    Effects effects = effects_of_stmt(inner);
    SymbolSet changed = {0};
    set_add_all(&changed, effects.written);
    set_add_all(&changed, effects.escaping);
    list_each (declaration, declarations) {
        const Symbol *variable = declaration->symbol;
        const Initializer *initializer = variable->initializer;
        if (variable->kind != SYMBOL_VARIABLE || variable->storage != STORAGE_AUTOMATIC ||
            set_has(changed, variable) || type_is_variably_modified(variable->type) ||
            (initializer &&
             (!type_is_scalar(variable->type) || !initializer->value || !expr_is_pure(initializer->value) ||
              effects_of_expr(initializer->value).escaping.count)))
            return false;
    }
    return true;
}

/* Each cell would read it anew, and might see what an earlier one has stored. */
static bool reads_a_written_array_between(const Wavefront *wavefront)
{
    list_each (group, ((const Loop *)wavefront->outer)->groups) {
        bool is_written = false, is_used_between = false;
        list_each (reference, group) {
            is_written |= reference->access.is_write;
            is_used_between |= !reference_is_in(reference, wavefront->inner);
        }
        if (is_written && is_used_between)
            return true;
    }
    return false;
}

static bool is_straight(const NestLoop *loop)
{
    const Stmt *init = stmt_unbraced(loop->stmt->init);
    return !loop->not_counted && loop->is_rectangular && loop->shape.constant_step &&
           type_is_integer(loop->shape.index->type) && init && init->kind == STMT_DECLARATION &&
           !effects_of_expr(loop_trip_count(&loop->shape)).reads_memory;
}

const char *wavefront_find(Stmt *loop, Symbol *region, Assumptions *assumptions, Wavefront *found)
{
    *found = (Wavefront){0};
    Stmt *inner = inner_loop(loop, &found->temporaries);
    if (!inner || !can_be_repeated(found->temporaries, inner))
        return "it holds more than constants and one loop";
    Effects effects = effects_of_stmt(loop);
    if (effects.has_atomics || effects.has_unknown_effects || effects.jumps || effects.returns)
        return "it has an atomic, a jump or an effect that cannot be seen";
    found->nest = nest_analyse_assuming(loop, assumptions);
    nest_use_device_extents(found->nest, region);
    found->outer = nest_loop(found->nest, loop);
    found->inner = nest_loop(found->nest, inner);
    if (!found->outer || !found->inner || !is_straight(found->outer) || !is_straight(found->inner))
        return "its two loops do not make a rectangle that is known beforehand";
    if (reads_a_written_array_between(found))
        return "between its loops, it reads an array that it writes";
    found->dependence = dependence_against(found->nest, found->outer, found->inner, false);
    found->is_slanted = found->dependence.verdict != DEPENDENCE_NONE;
    if (found->is_slanted)
        found->dependence = dependence_against(found->nest, found->outer, found->inner, true);
    return found->dependence.verdict == DEPENDENCE_NONE ? NULL : found->dependence.reason;
}

const char *wavefront_find_with_choices(Stmt *loop, Symbol *region, Assumptions *assumptions,
                                        Wavefront *found)
{
    Stmt *inner = wavefront_inner_loop(loop);
    Scan *scalars = NEW(Scan);
    if (!inner || scan_find_choices(loop, inner, region, assumptions, scalars))
        return "";
    const char *why_not = wavefront_find(loop, region, assumptions, found);
    found->scalars = scalars;
    found->dependence.condition = expr_folded(OP_AND, found->dependence.condition, scalars->condition);
    return why_not;
}

Stmt *wavefront_inner_loop(const Stmt *loop)
{
    return inner_loop(loop, &(StmtList){0});
}

static Expr *trips(const Stmt *loop)
{
    LoopShape shape;
    loop_recognise(loop, &shape);
    return loop_trip_count(&shape);
}

static Expr *compare_sides(const Stmt *loop, Operator comparison, Operator joint)
{
    return expr_folded(joint, expr_folded(comparison, trips(loop), expr_int(SHORTEST_SIDE)),
                       expr_folded(comparison, trips(wavefront_inner_loop(loop)), expr_int(SHORTEST_SIDE)));
}

Expr *wavefront_is_short(const Stmt *loop)
{
    return compare_sides(loop, OP_LESS, OP_OR);
}

Expr *wavefront_is_long(const Stmt *loop)
{
    return compare_sides(loop, OP_GREATER_EQUAL, OP_AND);
}

Expr *wavefront_beats_scans(const Stmt *loop)
{
    Expr *worth = expr_folded(OP_DIVIDE, trips(wavefront_inner_loop(loop)), expr_int(COLUMNS_FOR_A_SCAN));
    return expr_folded(OP_AND, wavefront_is_long(loop), expr_folded(OP_LESS, worth, trips(loop)));
}

static const char *why_not_worth_launches(const Stmt *loop, const SymbolSet *changed)
{
    Expr *is_short = wavefront_is_short(loop);
    int64_t holds = 0;
    if (constant_integer(is_short, &holds) && holds)
        return "one of its loops is short";
    SymbolList variables = expr_free_variables(is_short);
    list_each (variable, variables)
        if (changed && set_has(*changed, variable))
            return "it lies in a serial loop, and its lengths change in the region";
    /* They are tested before that loop, even if it never comes to this nest. */
    if (changed && expr_may_trap(is_short))
        return "it lies in a serial loop, and its lengths cannot safely be computed before that";
    return NULL;
}

static bool is_candidate(const ComputeRegion *region, const Stmt *loop)
{
    return unit_allows(region->unit, OPTIMISATION_WAVEFRONT) && wavefront_inner_loop(loop);
}

bool loop_is_wavefront(const ComputeRegion *region, Stmt *loop, const SymbolSet *changed, bool with_choices)
{
    if (!is_candidate(region, loop))
        return false;
    Wavefront found;
    const char *why_not = with_choices ? wavefront_find_with_choices(clone_stmt(loop, NULL), region->handle,
                                                                     NEW(Assumptions), &found)
                                       : wavefront_find(loop, region->handle, NEW(Assumptions), &found);
    why_not = why_not ? why_not : why_not_worth_launches(loop, changed);
    if (why_not && *why_not)
        unit_report(region->unit, loop->location, "%s is no wavefront: %s", loop_title(loop), why_not);
    return !why_not;
}

bool loop_is_upright_wavefront(const ComputeRegion *region, Stmt *loop, const SymbolSet *changed)
{
    Wavefront found;
    return is_candidate(region, loop) && !wavefront_find(loop, region->handle, NEW(Assumptions), &found) &&
           !found.is_slanted && !why_not_worth_launches(loop, changed);
}
