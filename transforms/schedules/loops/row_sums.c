/* Such a loop changes nothing but its sums, so it can run ahead of the rest of its row, on any number of
 * threads. It must then be able to repeat what it needs of the code before it, and leave out the rest. */
#include "transforms/schedules/loops/row_sums.h"
#include "transforms/directives/routine.h"

#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/inspect/spell.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/flow/scalars.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/memory/types.h"
#include "transforms/analysis/values/reductions.h"
#include "transforms/offload/reductions/shares.h"
#include "transforms/schedules/band/aliasing.h"
#include "transforms/schedules/band/estimate.h"

/* ---- The sums */

typedef struct {
    const Expr *target;
    Symbol *variable;
} Replacement;

static bool replace_target(Expr **slot, void *context)
{
    const Replacement *replacement = context;
    if (!expr_equal(*slot, replacement->target))
        return true;
    *slot = expr_name(replacement->variable);
    return false;
}

/* The copy shares the loop's index, and all else that is declared outside the body. */
static Stmt *body_on_parts(const RowSums *plan)
{
    Stmt *body = clone_stmt(plan->shared->stmt->body, NULL);
    list_each (sum, plan->sums)
        walk_stmt(&body, &(Visitor){.expr = replace_target, .context = &(Replacement){sum.target, sum.part}});
    return body;
}

static bool is_declared_reduction(const NestLoop *loop, const Symbol *variable, ReductionOperator *op)
{
    if (!loop_is_parallel(loop))
        return false;
    list_each (reduction, loop->stmt->plan->reductions) {
        if (expr_variable(reduction.variable) == variable) {
            *op = reduction.op;
            return true;
        }
    }
    return false;
}

/* A loop that is `seq` gets the very NaNs that it would by itself, so it keeps a choice that forgets them. */
static bool is_found_reduction(const RowSums *plan, RowSum *sum)
{
    Reducing reducing = reducing_of(body_on_parts(plan), expr_name(sum->part));
    const Directive *directive = plan->loop->stmt->plan ? plan->loop->stmt->plan->directive : NULL;
    sum->op = reducing.op;
    return reducing_is_safe(&reducing) &&
           !((reducing.nans & NAN_ENTERS) && directive && directive_clause(directive, CLAUSE_SEQ));
}

static bool add_sum(RowSums *plan, Expr *target, const char *name)
{
    Type *type = type_unqualified(target->type);
    if (!type_is_arithmetic(type) || type_size(type) > 16 ||
        (target->type->qualifiers & QUALIFIER_VOLATILE) || expr_is_bit_field(target))
        return false;
    Symbol *variable = expr_variable(target);
    RowSum sum = {.target = expr_copy(target), .is_element = !variable};
    sum.part = symbol_variable(string_format("%s_part", name), type);
    list_add(&plan->sums, sum);
    RowSum *added = &list_last(plan->sums);
    /* The updates of a result have been rewritten for its shares, so its clause may no longer describe them.
     */
    bool may_be_declared = variable && !kernel_has_result(plan->band->kernel, variable);
    if ((may_be_declared && is_declared_reduction(plan->shared, variable, &added->op)) ||
        is_found_reduction(plan, added))
        return true;
    plan->sums.count--;
    return false;
}

/* Each variable that the loop changes is a sum, a result of the kernel, or of no use outside one iteration.
 */
static bool find_variable_sums(RowSums *plan)
{
    Effects effects = effects_of_stmt(plan->loop->stmt);
    list_each (variable, effects.written) {
        if (kernel_has_result(plan->band->kernel, variable))
            continue;
        bool is_index = false;
        for (const NestLoop *loop = plan->shared; loop != plan->loop->parent; loop = loop->parent)
            is_index |= loop->shape.index == variable;
        if (!is_index && expr_mentions(loop_trip_count(&plan->shared->shape), variable))
            return false;
        bool is_temporary =
            type_is_scalar(variable->type) &&
            (is_index || !scalar_is_read_first(plan->shared->stmt->body, variable)) &&
            !scalar_is_live_after(plan->band->innermost->stmt->body, plan->loop->stmt, variable, false);
        if (!is_temporary && (is_index || !add_sum(plan, expr_name(variable), variable->name)))
            return false;
    }
    return effects.escaping.count == 0;
}

static bool is_invariant(const RowSums *plan, Expr *lvalue)
{
    SymbolList outer = stmt_free_variables(plan->loop->stmt);
    SymbolList written = effects_of_stmt(plan->loop->stmt).written;
    SymbolList used = expr_free_variables(lvalue);
    list_each (variable, used)
        if (!list_has(outer, variable) || list_has(written, variable))
            return false;
    return expr_is_pure(lvalue);
}

static bool is_summed(const RowSums *plan, const Access *access)
{
    list_each (sum, plan->sums)
        if (loop_contains(plan->loop, access->loop) && expr_equal(sum.target, access->expr))
            return true;
    return false;
}

/* Two such elements may be one and the same, which is harmless so long as they have one operator. */
static bool find_element_sums(RowSums *plan)
{
    int first = plan->sums.count;
    list_each (access, plan->band->nest->accesses) {
        if (!access->is_write || !loop_contains(plan->loop, access->loop) || is_summed(plan, access))
            continue;
        if (access->is_conditional || access->loop != plan->shared || plan->shared != plan->loop ||
            !is_invariant(plan, access->expr) ||
            !add_sum(plan, access->expr, access->variable ? access->variable->name : "element") ||
            list_last(plan->sums).op != plan->sums.items[first].op)
            return false;
    }
    Effects rest = effects_of_stmt(body_on_parts(plan));
    return !rest.writes_memory && !rest.has_atomics && !rest.has_unknown_effects && !rest.jumps;
}

/* ---- The code before the loop */

/* Notes what the first half can leave out on the way from `stmt` to the loop; fails if it can neither do that
 * nor repeat it. */
static bool find_way(RowSums *plan, Stmt *stmt)
{
    const Kernel *kernel = plan->band->kernel;
    const Stmt *loop = plan->loop->stmt;
    if (stmt == loop)
        return true;
    if (stmt->kind == STMT_IF)
        return expr_is_pure(stmt->value) &&
               find_way(plan, stmt_contains(stmt->body, loop) ? stmt->body : stmt->otherwise);
    if (stmt->kind != STMT_BLOCK && stmt->kind != STMT_SEQUENCE)
        return false;
    list_each (inner, stmt->statements) {
        if (stmt_contains(inner, loop))
            return find_way(plan, inner);
        if (stmt_is_repeatable(kernel, inner))
            continue;
        Effects effects = effects_of_stmt(inner);
        if (inner->kind == STMT_DECLARATION || inner->kind == STMT_SEQUENCE || effects.continues ||
            effects.jumps || effects.has_unknown_effects || effects.escaping.count > 0)
            return false;
        list_each (variable, effects.written)
            if (!kernel_has_result(kernel, variable))
                return false;
        list_add(&plan->skipped, inner);
    }
    return false;
}

/* What the first half reads must not be among what it leaves unwritten. */
static Expr *can_run_ahead(const RowSums *plan)
{
    AccessList reads = {0};
    AccessList writes = {0};
    const AccessList all = plan->band->nest->accesses;
    int end = all.count;
    while (end > 0 && !access_is_in(all.items[end - 1], plan->loop->stmt))
        end--;
    for (int i = 0; i < (end > 0 ? end : all.count); i++) {
        Access *access = all.items[i];
        bool is_put_off = is_summed(plan, access);
        list_each (stmt, plan->skipped)
            is_put_off |= access_is_in(access, stmt);
        if (is_put_off ? access->is_write : access->is_read)
            list_add(is_put_off ? &writes : &reads, access);
    }
    /* Neither list has what routines access, nor the loads of pointers. */
    Effects put_off = effects_of_stmt(stmt_block(plan->skipped));
    if ((plan->band->nest->opaque && (writes.count > 0 || put_off.writes_memory)) ||
        (put_off.writes_pointers && effects_of_stmt(plan->band->nest->stmt).finds_pointers))
        return NULL;
    return accesses_apart(plan->band, reads, writes);
}

/* ---- The decision */

static void choose_shared_loop(RowSums *plan)
{
    const Band *band = plan->band;
    NestLoop *best = plan->loop;
    for (NestLoop *loop = best; loop->children.count == 1;) {
        loop = loop->children.items[0];
        if (!loop->is_tight || loop->not_counted)
            break;
        if (!loop_is_short(loop) &&
            loop_lane_cost(band, loop, plan->loop) < loop_lane_cost(band, best, plan->loop))
            best = loop;
    }
    plan->is_across =
        loop_lane_cost(band, band->axes.items[0]->loop, plan->loop) <= loop_lane_cost(band, best, plan->loop);
    plan->shared = plan->is_across ? plan->loop : best;
}

static bool has_long_loop(const NestLoop *loop)
{
    list_each (child, loop->children)
        if (has_long_loop(child))
            return true;
    return !loop_is_short(loop);
}

static NestLoop *only_long_child(const NestLoop *outer)
{
    NestLoop *only = NULL;
    list_each (child, outer->children) {
        if (has_long_loop(child) && only)
            return NULL;
        only = has_long_loop(child) ? child : only;
    }
    return only && !loop_is_short(only) ? only : NULL;
}

/* A piece of a row may run in a launch that has no results, so those that the loop updates become sums. */
static bool can_be_balanced(RowSums *plan)
{
    const Kernel *kernel = plan->band->kernel;
    if (!unit_allows(kernel->unit, OPTIMISATION_UNEVEN_ROWS) || plan->is_across ||
        plan->shared != plan->loop || !loop_is_uneven(plan->band, plan->loop))
        return false;
    int own_sums = plan->sums.count;
    SymbolList written = effects_of_stmt(plan->loop->stmt).written;
    list_each (variable, written) {
        if (kernel_has_result(kernel, variable) && !add_sum(plan, expr_name(variable), variable->name)) {
            plan->sums.count = own_sums;
            return false;
        }
    }
    return true;
}

/* The band has found that any thread can run any iteration of the inner loop, which may then store too. */
static bool takes_independent_iterations(RowSums *plan)
{
    const Band *whole = plan->band;
    Band *rows = arena_copy(whole, sizeof *whole);
    Axis *axis = whole->axes.items[1];
    rows->axes = (AxisList){0};
    list_add(&rows->axes, axis);
    rows->innermost = axis->loop;
    rows->is_box = axis->is_fixed;
    *plan = (RowSums){.band = rows, .loop = whole->innermost, .shared = whole->innermost};

    return plan->is_uneven = can_be_balanced(plan);
}

/* Such a load is not ordered with any store, so there must be none in the loop. */
static void find_streamed(RowSums *plan)
{
    Effects effects = effects_of_stmt(plan->body);
    if (effects.writes_memory || effects.has_atomics || effects.has_unknown_effects)
        return;
    AccessList accesses = loop_accesses(plan->loop);
    list_each (access, accesses) {
        const Type *type = access->expr->type;
        bool is_plain = (type_is_floating(type) || type_is_integer(type)) && type->kind != TYPE_ENUM &&
                        (type_size(type) == 4 || type_size(type) == 8) && !type->alignment &&
                        !(type->qualifiers & (QUALIFIER_VOLATILE | QUALIFIER_ATOMIC));
        if (is_plain && access->expr->kind != EXPR_MEMBER && lvalue_is_aligned(access->expr) &&
            access->loop == plan->loop && access_pointer_parameter(plan->band, access) &&
            access_has_stride(access, plan->loop, 1))
            list_add(&plan->streamed, expr_copy(access->expr));
    }
}

static bool is_light(const RowSums *plan)
{
    enum { MOST_IN_LOOP = 24, MOST_IN_ALL = 120 };
    Stmt *loop_body = plan->loop->stmt->body;
    return plan->band->nest->loops.count == 2 && plan->sums.count <= 1 &&
           stmt_expression_count(loop_body) <= MOST_IN_LOOP && !stmt_holds_call(loop_body) &&
           stmt_expression_count(plan->band->nest->stmt) <= MOST_IN_ALL &&
           !stmt_calls_other_files(plan->band->nest->stmt);
}

static void explain(Variant *variant, const RowSums *plan)
{
    Text sums = {0};
    list_each (sum, plan->sums)
        text_printf(&sums, "%s%s", sum_index ? ", " : " and reduce ", expr_spelling(sum.target));
    variant_explain(variant, "rows: for each %s, %s share loop %s%s%s%s", band_spelling(plan->band),
                    plan->is_across ? "threads of different warps" : "neighbouring threads",
                    plan->shared->shape.index->name, text_string(&sums),
                    loop_is_parallel(plan->shared) ? "" : ", which reorders the arithmetic of a serial loop",
                    variant_remark(variant));
    if (plan->is_uneven)
        report_add(&variant->notes, plan->loop->stmt->location,
                   "uneven-rows: loop %s gets a few lanes, a warp or many warps, by its real length",
                   plan->loop->shape.index->name);
}

/* Returns why not, or else sets `runs_ahead` to what the launcher must test. */
static const char *find_reducing_loop(RowSums *plan, Expr **runs_ahead)
{
    const Band *band = plan->band;
    plan->loop = only_long_child(band->innermost);
    if (!plan->loop || plan->loop->not_counted ||
        (!plan->loop->children.count && loop_is_usually_short(band, plan->loop)))
        return "an iteration has not just one long, counted loop";
    if (!band->is_box && band->axes.count > 1)
        return BAND_IS_NO_BOX;
    choose_shared_loop(plan);
    if (!find_variable_sums(plan) || !find_element_sums(plan) || plan->sums.count == 0)
        return "its inner loop is not just a reduction that is safe to reorder";
    if (!find_way(plan, band->innermost->stmt->body))
        return "what comes before its inner loop can be neither repeated nor put off";
    *runs_ahead = can_run_ahead(plan);
    if (!*runs_ahead)
        return "its inner loop may read what is stored before it";
    plan->is_uneven = can_be_balanced(plan);
    return NULL;
}

const char *match_row_sums(Variant *variant)
{
    Band *band = variant->band = band_shared(variant->kernel);
    RowSums *plan = variant->parameters = NEW(RowSums);
    plan->band = band;
    Expr *runs_ahead = NULL;
    if (!band_ends_in_uneven_rows(band) || !takes_independent_iterations(plan)) {
        *plan = (RowSums){.band = band};
        const char *why_not = find_reducing_loop(plan, &runs_ahead);
        if (why_not)
            return why_not;
    }
    variant->band = plan->band;
    plan->body = body_on_parts(plan);
    list_each (sum, plan->sums)
        plan->sums.items[sum_index].combiner = share_prepare(plan->body, expr_name(sum.part), sum.op);
    if (plan->is_uneven)
        find_streamed(plan);
    plan->is_light = is_light(plan);
    /* With enough rows, a grid of several dimensions makes better use of the cache. */
    if (plan->is_across && band->axes.count > 1)
        variant_require(variant, band_has_few_iterations(band), WHEN_FEW);
    variant_require(variant, band->condition, WHEN_APART);
    variant_require(variant, runs_ahead, WHEN_APART);
    variant->next = SCHEDULE_ROW_TEAMS + 1;
    explain(variant, plan);
    return NULL;
}
