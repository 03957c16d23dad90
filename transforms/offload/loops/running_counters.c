/* The iterations keep their own steps, but no longer hand the result on:
 *
 *     for (y = 0; y < m; y++)              for (y = 0; y < m; y++)
 *         for (x = 0; x < n; x++)     ->       for (x = 0; x < n; x++) { int own = k + y * n + x; a[own++] =
 * 0; } a[k++] = 0;                  k += m * n;     if anything reads it
 */
#include "transforms/offload/loops/running_counters.h"

#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/edit/rewrite.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/flow/liveness.h"
#include "transforms/analysis/memory/changes.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/memory/exposure.h"
#include "transforms/analysis/syntax/loop_plans.h"
#include "transforms/analysis/syntax/widening.h"
#include "transforms/analysis/values/reductions.h"
#include "transforms/analysis/values/traps.h"
#include "transforms/offload/loops/loop_headers.h"
#include "transforms/offload/loops/privates.h"

/* These keep the cost linear. */
enum { MOST_COUNTERS = 16, DEEPEST_NEST = 8 };

typedef struct {
    Symbol *variable;
    bool is_read_after;
} Candidate;
typedef LIST(Candidate) CandidateList;

typedef struct {
    const Offloaded *code;
    bool may_be_gangs;
    Liveness *liveness;
    const Exposures *exposures;
    Map candidates; /* loop -> CandidateList */
} Closer;

typedef struct {
    Closer *closer;
    Symbol *variable;
    SymbolSet steady; /* the variables that the outermost loop uses, and neither changes nor declares */
    Type *type;       /* in which distances are computed */
    int depth;
} Counter;

static bool is_exposed(Closer *closer, const Symbol *variable)
{
    closer->exposures = closer->exposures ? closer->exposures : exposures_in(closer->code->body);
    return variable->offload || variable_exposure(closer->exposures, variable);
}

/* It has one value throughout the outermost loop, and may be evaluated anywhere there and just after it. */
static bool is_steady(const Counter *counter, Expr *expr)
{
    SymbolList variables = expr_free_variables(expr);
    list_each (variable, variables)
        if (!set_has(counter->steady, variable) || is_exposed(counter->closer, variable))
            return false;
    return expr_is_pure(expr) && !effects_of_expr(expr).reads_memory && !expr_may_trap(expr);
}

static Expr *as_distance(const Counter *counter, const Expr *expr)
{
    int64_t value = 0;
    return constant_integer(expr, &value) ? expr_integer(value, counter->type)
                                          : expr_cast(expr_copy(expr_unwidened(expr)), counter->type);
}

/* ---- How far code moves the counter. NULL if that varies, or is not understood. */

static bool modifies(Expr *expr, void *variable)
{
    return expr_modified(expr) && expr_variable(expr_modified(expr)) == variable;
}

static Expr *sum_of(Expr *a, Expr *b)
{
    return a && b ? expr_folded(OP_ADD, a, b) : NULL;
}

static Expr *distance_of_update(const Counter *counter, Expr *expr)
{
    Update update;
    if (!update_of_expr(expr, &update) ||
        (type_is_integer(counter->variable->type) ? !update_wraps_or_widens(&update) : !update.is_plain) ||
        (counter->variable->type->kind == TYPE_POINTER && update.conversions.count))
        return NULL;
    Expr *distance = expr_integer(0, counter->type);
    list_each (step, update.steps) {
        if ((step.op != OP_ADD && (step.op != OP_SUBTRACT || step.is_reversed)) ||
            !type_is_integer(step.operand->type) || !is_steady(counter, step.operand))
            return NULL;
        distance = expr_folded(step.op, distance, as_distance(counter, step.operand));
    }
    return distance;
}

static Expr *distance_of_expr(const Counter *counter, Expr *expr)
{
    if (!expr || !expr_any(expr, modifies, counter->variable))
        return expr_integer(0, counter->type);
    if (modifies(expr, counter->variable))
        return distance_of_update(counter, expr);
    bool evaluates_all = expr->kind == EXPR_UNARY || expr->kind == EXPR_ASSIGN || expr->kind == EXPR_CAST ||
                         expr->kind == EXPR_INDEX || expr->kind == EXPR_MEMBER || expr->kind == EXPR_CALL ||
                         (expr->kind == EXPR_BINARY && expr->op != OP_AND && expr->op != OP_OR);
    if (!evaluates_all || (expr->kind == EXPR_CALL && expr_callee(expr) && expr_callee(expr)->is_builtin))
        return NULL;
    Expr *distance = sum_of(distance_of_expr(counter, expr->left), distance_of_expr(counter, expr->right));
    list_each (argument, expr->arguments)
        distance = sum_of(distance, distance_of_expr(counter, argument));
    return distance;
}

/* Its iterations run to their ends, and their numbers follow from its index. */
static bool is_regular(const Counter *counter, Stmt *loop, LoopShape *shape)
{
    if (loop->kind != STMT_FOR || !loop->plan || loop_recognise(loop, shape) || !shape->constant_step ||
        shape->index == counter->variable || type_size(shape->index->type) > 8 ||
        loop_privatises(loop, counter->variable) || loop_reduces_part_of(loop, counter->variable) ||
        !loop_ignores(loop, counter->variable) || is_exposed(counter->closer, shape->index))
        return false;
    Effects effects = effects_of_stmt(loop->body);
    return !effects.continues && !effects.breaks && !effects.jumps && !effects.returns &&
           is_steady(counter, shape->first);
}

static Expr *distance_of(Counter *counter, Stmt *stmt);

static Expr *distance_of_loop(Counter *counter, Stmt *loop)
{
    LoopShape shape;
    if (counter->depth >= DEEPEST_NEST || !is_regular(counter, loop, &shape) ||
        !is_steady(counter, loop_trip_count(&shape)))
        return NULL;
    counter->depth++;
    Expr *each = distance_of(counter, loop->body);
    counter->depth--;
    return each ? expr_folded(OP_MULTIPLY, as_distance(counter, loop_trip_count(&shape)), each) : NULL;
}

static Expr *distance_of_branches(Counter *counter, Stmt *stmt)
{
    Expr *then = distance_of(counter, stmt->body), *otherwise = distance_of(counter, stmt->otherwise);
    return then && otherwise && expr_equal(then, otherwise)
               ? sum_of(distance_of_expr(counter, stmt->value), then)
               : NULL;
}

static Expr *distance_of(Counter *counter, Stmt *stmt)
{
    Expr *distance = expr_integer(0, counter->type);
    if (!stmt || !stmt_any_expr(stmt, modifies, counter->variable))
        return distance;
    if (stmt->kind == STMT_EXPRESSION)
        return distance_of_expr(counter, stmt->value);
    if (stmt->kind == STMT_DECLARATION)
        return stmt->symbol->initializer && stmt->symbol->initializer->value
                   ? distance_of_expr(counter, stmt->symbol->initializer->value)
                   : NULL;
    if (stmt->kind == STMT_IF)
        return distance_of_branches(counter, stmt);
    if (stmt->kind != STMT_BLOCK && stmt->kind != STMT_SEQUENCE)
        return distance_of_loop(counter, stmt);
    list_each (inner, stmt->statements)
        distance = sum_of(distance, distance_of(counter, inner));
    return distance;
}

/* ---- Rewriting */

static Expr *iteration_number(const Counter *counter, const LoopShape *shape)
{
    Expr *index = expr_name(shape->index), *first = expr_copy(shape->first);
    if (index->type->kind != TYPE_POINTER) {
        Type *wide = type_basic(
            type_size(index->type) == 8 && type_is_unsigned(index->type) ? TYPE_UNSIGNED_LONG : TYPE_LONG);
        int64_t value = 0;
        first = expr_cast(first, type_unqualified(index->type));
        first = constant_integer(first, &value) ? expr_integer(value, wide) : expr_cast(first, wide);
        index = expr_cast(index, wide);
    }
    bool is_up = shape->constant_step > 0;
    Expr *way = is_up ? expr_folded(OP_SUBTRACT, index, first) : expr_folded(OP_SUBTRACT, first, index);
    Expr *step = expr_int(is_up ? shape->constant_step : -shape->constant_step);
    return expr_cast(expr_folded(OP_DIVIDE, way, step), counter->type);
}

/* Within a loop its count is not zero, and a plain formula tells the analyses more. */
static Expr *count_from_within(const Counter *counter, const LoopShape *shape)
{
    Expr *count = loop_trip_count(shape);
    return as_distance(counter, count->kind == EXPR_CONDITIONAL ? count->left : count);
}

static Expr *moved(const Counter *counter, Symbol *start, Expr *distance)
{
    if (start->type->kind == TYPE_POINTER)
        return expr_binary(OP_ADD, expr_name(start), distance);
    return expr_cast(expr_binary(OP_ADD, expr_cast(expr_name(start), counter->type), distance),
                     type_unqualified(start->type));
}

/* The inner loop that alone in the body mentions the counter; else NULL. */
static Stmt *only_user(const Counter *counter, Stmt *loop)
{
    Stmt *user = NULL;
    StmtList statements = loop->body->kind == STMT_BLOCK ? loop->body->statements : STMTS(loop->body);
    list_each (stmt, statements) {
        if (!stmt_mentions(stmt, counter->variable))
            continue;
        if (user || stmt->kind != STMT_FOR)
            return NULL;
        user = stmt;
    }
    return user;
}

static void close_loop(Counter counter, Stmt **slot, bool is_read_after);

/* Each loop among these statements starts from what those before it have left. */
static void close_inner_loops(Counter counter, StmtList statements, bool is_read_after)
{
    for (int i = statements.count - 1; i >= 0; i--) {
        Stmt *stmt = statements.items[i];
        bool is_user = stmt_mentions(stmt, counter.variable);
        if (stmt->kind == STMT_FOR && stmt_any_expr(stmt, modifies, counter.variable))
            close_loop(counter, &statements.items[i], is_read_after);
        else
            close_inner_loops(counter, stmt->statements, is_read_after);
        is_read_after |= is_user;
    }
}

static void close_loop(Counter counter, Stmt **slot, bool is_read_after)
{
    Stmt *loop = *slot;
    Symbol *shared = counter.variable;
    Expr *whole = is_read_after ? distance_of_loop(&counter, loop) : NULL;
    Expr *number = NULL;
    Stmt *inner = loop;
    do {
        LoopShape shape;
        loop = inner;
        loop_recognise(loop, &shape);
        Expr *own = iteration_number(&counter, &shape);
        number =
            number ? sum_of(expr_folded(OP_MULTIPLY, number, count_from_within(&counter, &shape)), own) : own;
    } while ((inner = only_user(&counter, loop)));
    Expr *start =
        moved(&counter, shared, expr_folded(OP_MULTIPLY, number, distance_of(&counter, loop->body)));
    counter.variable = private_variable_like(shared);
    counter.variable->type = type_unqualified(shared->type);
    replace_variable(loop->body, shared, counter.variable);
    prepend_statements(&loop->body, STMTS(stmt_define(counter.variable, start)));
    close_inner_loops(counter, loop->body->statements, false);
    if (!whole)
        return;
    Stmt *store = stmt_expression(expr_assign(expr_name(shared), moved(&counter, shared, whole)));
    store->location = (*slot)->location;
    *slot = stmt_sequence(STMTS(*slot, store));
}

/* ---- Finding them */

/* Where C lets the counter wrap, its distances may overflow a signed type. */
static bool wraps(Expr *expr, void *variable)
{
    Update update;
    if (!modifies(expr, variable) || !update_of_expr(expr, &update) || !type_is_integer(expr->type))
        return false;
    list_each (step, update.steps)
        if (!expr_is_truth_value(step.operand) && type_size(step.type) >= 4 &&
            (type_is_unsigned(step.type) || type_size(step.type) > type_size(expr->type)))
            return true;
    return type_is_unsigned(expr->type) && type_size(expr->type) == 8;
}

static Counter counter_in(Closer *closer, Stmt *loop, Symbol *variable)
{
    Counter counter = {closer, variable,
                       .type =
                           type_basic(stmt_any_expr(loop, wraps, variable) ? TYPE_UNSIGNED_LONG : TYPE_LONG)};
    SymbolList used = stmt_free_variables(loop);
    SymbolSet changed = changes_of(loop).variables;
    list_each (other, used)
        if (!set_has(changed, other) && type_is_scalar(other->type))
            set_add(&counter.steady, other);
    return counter;
}

static bool can_close(Counter *counter, Stmt *loop, bool is_read_after)
{
    LoopShape shape;
    return stmt_any_expr(loop->body, modifies, counter->variable) && !changes_of(loop).has_goto &&
           is_regular(counter, loop, &shape) && distance_of(counter, loop->body) &&
           (!is_read_after || distance_of_loop(counter, loop));
}

static bool can_count(const Symbol *variable)
{
    const Type *type = variable->type;
    if (type->qualifiers & (QUALIFIER_VOLATILE | QUALIFIER_ATOMIC))
        return false;
    return type->kind == TYPE_POINTER ? type_is_complete(type->base) && !type_is_variably_modified(type)
                                      : type_is_integer(type) && type->kind != TYPE_BOOL &&
                                            type->kind != TYPE_ENUM && type_size(type) <= 8;
}

static bool is_reduced_by_construct(const Offloaded *code, const Symbol *variable)
{
    list_each (reduction, code->reductions)
        if (clause_variable_root(reduction.variable) == variable)
            return true;
    return false;
}

static bool is_deep(const Stmt *stmt, int levels)
{
    if (!stmt || levels < 0)
        return stmt;
    levels -= stmt_is_loop(stmt);
    list_each (inner, stmt->statements)
        if (is_deep(inner, levels))
            return true;
    return is_deep(stmt->body, levels) || is_deep(stmt->otherwise, levels);
}

static bool find_candidates(Stmt **slot, void *context)
{
    Closer *closer = context;
    const Offloaded *code = closer->code;
    Stmt *loop = *slot;
    if (!loop->plan || loop->plan->mode == LOOP_SERIAL || is_deep(loop, DEEPEST_NEST))
        return true;
    CandidateList *candidates = NEW(CandidateList);
    SymbolList written = effects_of_stmt(loop->body).written;
    SymbolList carried = scalars_read_first(loop->body, written).list;
    for (int i = 0; i < carried.count && i < MOST_COUNTERS; i++) {
        Symbol *variable = carried.items[i];
        if (!can_count(variable) || is_reduced_by_construct(code, variable) || is_exposed(closer, variable))
            continue;
        /* Each gang would move a shared counter on after the loop. */
        bool is_shared = code->is_read_at_end(variable, false, code->context);
        if ((is_shared && closer->may_be_gangs) ||
            (variable->type->kind != TYPE_POINTER &&
             !reducing_of(loop->body, expr_name(variable)).has_other_use))
            continue;
        list_add(candidates,
                 (Candidate){variable, liveness_after(closer->liveness, loop, variable, is_shared)});
    }
    map_put(&closer->candidates, loop, candidates);
    return true;
}

static bool close_candidates(Stmt **slot, void *context)
{
    Closer *closer = context;
    Stmt *loop = *slot;
    const CandidateList *candidates = map_get(&closer->candidates, loop);
    if (!candidates)
        return true;
    map_put(&closer->candidates, loop, NULL);
    list_each (candidate, *candidates) {
        Counter counter = counter_in(closer, loop, candidate.variable);
        /* Nothing may stand between collapsed loops. */
        if ((loop->plan->is_collapsed && candidate.is_read_after) ||
            !can_close(&counter, loop, candidate.is_read_after))
            continue;
        close_loop(counter, slot, candidate.is_read_after);
        slot = *slot == loop ? slot : &(*slot)->statements.items[0];
        unit_report(closer->code->program->unit, loop->location, "counters: %s computes '%s' from its index",
                    loop_title(loop), candidate.variable->name);
    }
    return true;
}

void close_running_counters(const Offloaded *code, bool may_be_gangs)
{
    Stmt *body = code->body;
    move_counters_out_of_headers(body);
    Closer closer = {code, may_be_gangs, .liveness = liveness_in(body)};
    walk_stmt(&body, &(Visitor){.stmt = find_candidates, .context = &closer});
    walk_stmt(&body, &(Visitor){.stmt = close_candidates, .context = &closer});
}
