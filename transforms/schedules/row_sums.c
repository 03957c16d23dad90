/* Such a loop changes nothing but its sums, so it can run ahead of the rest of its row, on any number of
 * threads:
 *
 *     double sum = y[i];                double sum_part = 0;
 *     for (k = ...)                     if (rows.adds(row)) for (this lane's k) sum_part += a[i][k];
 *         sum += a[i][k];        ->     sum_part = rows.total<Sum>(sum_part, row, 0);
 *     y[i] = sum;                       if (rows.finishes(row)) { double sum = y[i]; sum += sum_part; y[i] =
 * sum; }
 *
 * The first half also repeats what the loop needs of the code before it. A sum may be a variable, or an
 * element that stays the same throughout the loop. acc2cuda/rows.cuh decides how many threads a row gets. */
#include "transforms/schedules/row_sums.h"

#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/inspect/spell.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/flow/scalars.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/values/conditions.h"
#include "transforms/analysis/values/reductions.h"
#include "transforms/schedules/aliasing.h"
#include "transforms/schedules/estimate.h"
#include "transforms/schedules/results.h"
#include "transforms/schedules/spread.h"

enum { BATCH = 4 };

typedef struct {
    ReductionOperator op;
    Combiner combiner; /* known once the lanes' loop is built */
    Expr *target;
    bool is_element;
    Symbol *part;
} Sum;

typedef struct {
    Band *band;
    NestLoop *loop;
    NestLoop *shared; /* the loop, or one tightly within it, whose iterations the lanes share */
    bool is_across;   /* neighbouring threads take neighbouring rows */
    LIST(Sum) sums;
    StmtList skipped; /* what the first half leaves out before the loop */
    Symbol *rows, *row;
} RowSums;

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
static bool is_found_reduction(const RowSums *plan, Sum *sum)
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
        (target->type->qualifiers & QUALIFIER_VOLATILE) ||
        (target->kind == EXPR_MEMBER && target->member->is_bit_field))
        return false;
    Symbol *variable = expr_variable(target);
    Sum sum = {.target = expr_copy(target), .is_element = !variable};
    sum.part = symbol_variable(string_format("%s_part", name), type);
    list_add(&plan->sums, sum);
    Sum *added = &list_last(plan->sums);
    if ((variable && is_declared_reduction(plan->shared, variable, &added->op)) ||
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
    if (writes.count > 0 && plan->band->nest->opaque)
        return NULL;
    return accesses_apart(plan->band, reads, writes);
}

/* The first half of `stmt`, made of new nodes on the way to the loop and of the band's own beside it. */
static Stmt *first_half(const RowSums *plan, Stmt *stmt, Stmt *shared_loop)
{
    const Stmt *loop = plan->shared->stmt;
    if (stmt == loop)
        return shared_loop;
    Stmt *half = arena_copy(stmt, sizeof *stmt);
    half->plan = NULL;
    if (stmt->kind == STMT_IF && !stmt_contains(stmt->body, loop)) {
        half->body = stmt_block(NO_STMTS);
        half->otherwise = first_half(plan, stmt->otherwise, shared_loop);
    } else if (stmt->body) {
        half->body = first_half(plan, stmt->body, shared_loop);
        half->otherwise = NULL;
    }
    half->statements = NO_STMTS;
    list_each (inner, stmt->statements) {
        if (stmt_contains(inner, loop)) {
            list_add(&half->statements, first_half(plan, inner, shared_loop));
            break;
        }
        if (!list_has(plan->skipped, inner))
            list_add(&half->statements, inner);
    }
    return half;
}

/* ---- The kernel */

static Expr *ask_rows(const RowSums *plan, const char *method, Type *type, ExprList arguments)
{
    return expr_method_call(expr_name(plan->rows), method, type, arguments);
}

/* Unrolled with a test in each copy, so that a short row has all its loads in flight at once too. */
static Stmt *in_batches(Symbol *round, Symbol *rounds, Stmt *body)
{
    Symbol *batch = symbol_variable("batch", round->type);
    Symbol *position = symbol_variable("position", type_basic(TYPE_INT));
    Stmt *guarded =
        stmt_block(STMTS(stmt_define(round, expr_binary(OP_ADD, expr_name(batch), expr_name(position))),
                         stmt_if(expr_binary(OP_LESS, expr_name(round), expr_name(rounds)), body, NULL)));
    Stmt *unrolled =
        stmt_pragma("unroll", stmt_counting(position, expr_int(0), expr_int(BATCH), NULL, guarded));
    return stmt_pragma("unroll 1", stmt_counting(batch, expr_int(0), expr_name(rounds), expr_int(BATCH),
                                                 stmt_block(STMTS(unrolled))));
}

static Stmt *body_on_shares(RowSums *plan)
{
    Stmt *body = body_on_parts(plan);
    list_each (sum, plan->sums)
        plan->sums.items[sum_index].combiner = share_prepare(body, expr_name(sum.part), sum.op);
    return body;
}

static Stmt *lanes_loop(RowSums *plan)
{
    const LoopShape *shape = &plan->shared->shape;
    Type *type = loop_count_type(shape);
    Symbol *rounds = symbol_variable("rounds", type);
    Symbol *round = symbol_variable("round", type);
    Expr *value = loop_index_at(shape, ask_rows(plan, "iteration", type, EXPRS(expr_name(round))));
    SymbolList outer = stmt_free_variables(plan->shared->stmt);
    Stmt *index = list_has(outer, shape->index) ? stmt_expression(expr_assign(expr_name(shape->index), value))
                                                : stmt_define(shape->index, value);
    Stmt *body = stmt_block(STMTS(index, body_on_shares(plan)));
    Stmt *loop = stmt_counting(round, expr_int(0), expr_name(rounds), NULL, body);
    /* A loop of known bounds is mostly long, and is better off without the tests. */
    if (plan->shared->children.count == 0)
        loop = loop_is_fixed(plan->band->kernel, plan->shared) ? stmt_pragma("unroll 4", loop)
                                                               : in_batches(round, rounds, body);
    Expr *count = expr_cast(loop_trip_count(shape), type);
    return stmt_block(STMTS(stmt_define(rounds, ask_rows(plan, "rounds", type, EXPRS(count))), loop));
}

static Stmt *add_totals(const RowSums *plan)
{
    StmtList statements = {0};
    list_each (sum, plan->sums) {
        Expr *total = reduction_apply(plan->band->kernel->unit, sum.combiner, expr_copy(sum.target),
                                      expr_name(sum.part));
        Stmt *update = stmt_expression(expr_assign(expr_copy(sum.target), total));
        /* An empty loop does not touch the element, which then need not exist. */
        Expr *has_run = expr_folded(OP_GREATER, loop_trip_count(&plan->loop->shape), expr_int(0));
        list_add(&statements, sum.is_element ? stmt_if(has_run, update, NULL) : update);
    }
    return stmt_block(statements);
}

/* if (rows.question(row, count)) { the band's indices; a copy of the iteration } */
static Stmt *for_the_row(const RowSums *plan, const char *question, Symbol *count, Stmt *iteration)
{
    Expr *test =
        ask_rows(plan, question, type_basic(TYPE_BOOL), EXPRS(expr_name(plan->row), expr_name(count)));
    Stmt *indices = axes_define_indices(plan->band->axes, expr_name(plan->row));
    return stmt_if(test, clone_stmt(stmt_block(STMTS(indices, iteration)), NULL), NULL);
}

static Expr *row_count(const Band *band)
{
    Expr *count = expr_integer(1, type_basic(TYPE_LONG));
    list_each (axis, band->axes)
        count = expr_folded(OP_MULTIPLY, count,
                            axis->is_fixed ? expr_name(axis->count) : loop_trip_count(axis->shape));
    return count;
}

/* Otherwise the blocks stride over the rows. */
static bool covers_every_row(const Band *band)
{
    return band->is_box && band->kernel->results.count == 0;
}

static Stmt *kernel_body(RowSums *plan)
{
    Band *band = plan->band;
    Symbol *count = symbol_variable("all_rows", type_basic(TYPE_LONG));
    Stmt *define_count = stmt_define(count, row_count(band));
    Stmt *shared_loop = lanes_loop(plan);
    Stmt *totals = add_totals(plan);
    Stmt *iteration = band->is_box ? band_unwrap(band) : loop_iteration(band->innermost->stmt);

    StmtList statements = {0};
    list_each (sum, plan->sums)
        list_add(&statements,
                 stmt_define(sum.part, reduction_identity(band->kernel->unit, sum.combiner, sum.part->type)));
    list_add(&statements, for_the_row(plan, "adds", count, first_half(plan, iteration, shared_loop)));
    list_each (sum, plan->sums) {
        Expr *total = expr_foreign_member(expr_name(plan->rows), "total", NULL);
        total = expr_instantiate(total, EXPRS(expr_type(reduction_operator_type(sum.combiner))));
        ExprList arguments =
            EXPRS(expr_name(sum.part), expr_name(plan->row), expr_name(count), expr_int(sum_index));
        list_add(&statements, stmt_expression(expr_assign(expr_name(sum.part),
                                                          expr_invoke(total, sum.part->type, arguments))));
    }
    *plan->loop->stmt = *totals;
    list_add(&statements, for_the_row(plan, "finishes", count, iteration));

    Type *number = plan->row->type;
    Stmt *first = stmt_define(plan->row, ask_rows(plan, "first", number, NO_EXPRS));
    if (covers_every_row(band))
        return stmt_sequence(STMTS(define_count, first, stmt_sequence(statements)));
    Expr *more =
        ask_rows(plan, "block_has", type_basic(TYPE_BOOL), EXPRS(expr_name(plan->row), expr_name(count)));
    Stmt *loop = stmt_for(
        first, more, expr_update(OP_ADD, expr_name(plan->row), ask_rows(plan, "stride", number, NO_EXPRS)),
        stmt_block(statements));
    return stmt_sequence(STMTS(define_count, stmt_pragma("unroll 1", loop)));
}

static Stmt *launch(RowSums *plan)
{
    Band *band = plan->band;
    Kernel *kernel = band->kernel;
    unit_include(kernel->unit, "acc2cuda/rows.cuh");
    Type *type = type_foreign(plan->is_across ? "acc2cuda::RowsAcross" : "acc2cuda::RowsAlong", NO_EXPRS);
    plan->rows = symbol_parameter("rows", type);
    plan->row = symbol_variable("row_number", type_basic(TYPE_LONG));

    Symbol *rows = symbol_variable("rows", type);
    ExprList sizes =
        EXPRS(expr_name(kernel->region), axes_size(band, band->axes), loop_guess_count(band, plan->shared));
    Expr *layout = expr_foreign_call(string_format("%s::plan", type->name), type, sizes);
    /* Sharing a row among blocks takes a second launch, which a result would not survive. */
    bool may_split = covers_every_row(band);
    if (may_split)
        layout = expr_method_call(layout, "split", type,
                                  EXPRS(expr_name(kernel->region), expr_int(plan->sums.count)));
    else if (kernel->results.count > 0)
        layout = expr_method_call(layout, "reducing", type, EXPRS(expr_name(kernel->region)));
    Stmt *setup = stmt_sequence(STMTS(band_define_counts(band), stmt_define(rows, layout)));

    Variant variant = {.suffix = "rows", .body = kernel_body(plan), .grid = expr_name(rows)};
    list_add(&variant.extras, (Extra){plan->rows, expr_name(rows)});
    Stmt *launches = variant_launch(band, &variant);
    if (may_split) {
        Stmt *repeat = stmt_new(STMT_DO, (Location){0});
        repeat->body = stmt_block(STMTS(launches));
        repeat->value = expr_method_call(expr_name(rows), "start_gathering", type_basic(TYPE_BOOL), NO_EXPRS);
        launches = repeat;
    }
    return stmt_sequence(STMTS(setup, launches));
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

static void report(const RowSums *plan, const Expr *condition)
{
    Text sums = {0};
    list_each (sum, plan->sums)
        text_printf(&sums, "%s%s", sum_index ? ", " : "", expr_spelling(sum.target));
    const Kernel *kernel = plan->band->kernel;
    unit_report(kernel->unit, kernel->location, "rows: for each %s, %s share loop %s and reduce %s%s%s",
                band_spelling(plan->band),
                plan->is_across ? "threads of different warps" : "neighbouring threads",
                plan->shared->shape.index->name, text_string(&sums),
                loop_is_parallel(plan->shared) ? "" : ", which reorders the arithmetic of a serial loop",
                condition_remark(condition));
}

Stmt *launch_row_sums(Band *band, NestLoop *loop)
{
    if (loop->not_counted || (!band->is_box && band->axes.count > 1))
        return NULL;
    RowSums plan = {.band = band, .loop = loop};
    choose_shared_loop(&plan);
    if (!find_variable_sums(&plan) || !find_element_sums(&plan) || plan.sums.count == 0 ||
        !find_way(&plan, band->innermost->stmt->body))
        return NULL;
    Expr *condition = can_run_ahead(&plan);
    if (!condition)
        return NULL;
    condition = condition_and(band->condition, condition);
    /* With enough rows, a grid of several dimensions makes better use of the cache. */
    if (plan.is_across && band->axes.count > 1)
        condition = condition_and(band_has_few_iterations(band), condition);
    report(&plan, condition);
    return launch_if(band->kernel, condition, launch(&plan));
}
