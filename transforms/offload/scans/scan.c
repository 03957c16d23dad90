/* Sorts the scalars that a loop changes into running values and choices, and makes sure that nothing else
 * ties its iterations together. */
#include "transforms/offload/scans/scan.h"

#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/edit/rewrite.h"
#include "ast/library.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/dependence/bounds.h"
#include "transforms/analysis/dependence/dependence.h"
#include "transforms/analysis/flow/scalars.h"
#include "transforms/analysis/memory/changes.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/syntax/loop_plans.h"
#include "transforms/analysis/values/conditions.h"
#include "transforms/analysis/values/expansion.h"
#include "transforms/analysis/values/reductions.h"
#include "transforms/analysis/values/traps.h"
#include "transforms/offload/reductions/reduction_rules.h"
#include "transforms/offload/reductions/shares.h"
#include "transforms/offload/scans/parts.h"

enum { FEWEST_ITERATIONS = 64, MOST_EXPRESSIONS = 2000, MOST_DEPTH = 6 };

typedef struct {
    Scan *scan;
    Stmt *loop, *innermost; /* of the copy */
    Symbol *region;
    struct Assumptions *assumptions;
    bool keeps_rounding;
    bool seeks_best; /* else an extreme is a running value, and its place the last that is assigned */
    bool has_guessed_badly;
} Finder;

static Nest *analysed(const Finder *finder, Stmt *loop)
{
    Nest *nest = nest_analyse_assuming(loop, finder->assumptions);
    nest_use_device_extents(nest, finder->region);
    return nest;
}

void scan_require(Scan *scan, const Expr *condition)
{
    if (!condition_is_true(condition))
        scan->condition = condition_and(scan->condition, expr_copy(condition));
}

/* ---- The loops */

bool loop_is_counted_beforehand(const Stmt *loop, const SymbolSet *changed, bool is_outermost)
{
    LoopShape shape;
    const Stmt *init = loop->init ? stmt_unbraced(loop->init) : NULL;
    if (loop_recognise(loop, &shape) || !init || init->kind != STMT_DECLARATION)
        return false;
    ExprList parts = EXPRS(shape.first, shape.bound, shape.step);
    list_each (part, parts) {
        SymbolList variables = expr_free_variables(part);
        list_each (variable, variables)
            if (set_has(*changed, variable))
                return false;
        if (!expr_is_pure(part) || effects_of_expr(part).reads_memory ||
            (!is_outermost && expr_may_trap(part)))
            return false;
    }
    return is_outermost || shape.constant_step;
}

StmtList scan_loops(Stmt *loop)
{
    SymbolSet changed = changes_of(loop).variables;
    StmtList loops = {0};
    for (; loop && loop_is_counted_beforehand(loop, &changed, loops.count == 0);
         loop = tightly_nested_loop(loop))
        list_add(&loops, loop);
    return loops;
}

static const char *number_iterations(Finder *finder)
{
    Scan *scan = finder->scan;
    StmtList loops = scan_loops(finder->loop);
    if (loops.count == 0)
        return "its iterations cannot be counted before it starts";
    scan->count = expr_integer(1, type_basic(TYPE_LONG));
    list_each (loop, loops) {
        LoopShape shape;
        loop_recognise(loop, &shape);
        list_add(&scan->loops, shape);
        scan->count = expr_folded(OP_MULTIPLY, scan->count, loop_trip_count(&shape));
    }
    finder->innermost = list_last(loops);
    int64_t known = 0;
    if (constant_integer(scan->count, &known) && known < FEWEST_ITERATIONS)
        return "it has too few iterations";
    bool is_int = loops.count == 1 && scan->loops.items[0].index->type->kind == TYPE_INT;
    scan->number = symbol_parameter("number", type_basic(is_int ? TYPE_INT : TYPE_LONG));
    int64_t first = -1;
    const LoopShape *only = &scan->loops.items[0];
    if (is_int && !(constant_integer(only->first, &first) && first >= 0 && only->constant_step > 0 &&
                    only->bound->type->kind == TYPE_INT))
        scan_require(scan, expr_folded(OP_LESS_EQUAL, expr_copy(scan->count), expr_int(INT32_MAX)));
    return NULL;
}

/* ---- The variables */

SymbolList scan_carried_variables(Stmt *loop)
{
    SymbolSet changed = changes_of(loop).variables;
    SymbolList used = stmt_free_variables(loop), carried = {0};
    list_each (variable, used)
        if (type_is_scalar(variable->type) && set_has(changed, variable))
            list_add(&carried, variable);
    return carried;
}

int scan_gathered_count(const Scan *scan)
{
    int count = scan->slice ? 0 : scan->running.count;
    list_each (choice, scan->choices)
        count += choice.variables.count + (choice.key && !list_has(choice.variables, choice.key));
    return count;
}

bool type_is_plain_number(const Type *type)
{
    return (type_is_integer(type) || type->kind == TYPE_FLOAT || type->kind == TYPE_DOUBLE) &&
           type->kind != TYPE_ENUM && type_size(type) <= 8;
}

static const char *sort_variables(Finder *finder, ExprList *guessed)
{
    Scan *scan = finder->scan;
    SymbolList carried = scan_carried_variables(finder->loop);
    if (carried.count > MOST_VARIABLES)
        return "it changes too many scalars";
    list_each (variable, carried)
        if (!type_is_plain_number(variable->type) || variable->type->qualifiers || variable->offload)
            return string_format("'%s' is no plain number", variable->name);
    if (finder->seeks_best)
        find_best_choices(scan, finder->loop, &carried, guessed);
    list_each (variable, carried) {
        bool is_known = false;
        list_each (running, scan->running)
            is_known |= running.variable == variable;
        if (is_known)
            continue;
        if (scalar_is_read_first(scan->body, variable)) {
            list_add(&scan->running, (Running){.variable = variable});
            continue;
        }
        Choice last = {0};
        list_add(&last.variables, variable);
        list_add(&scan->choices, last);
    }
    return NULL;
}

static bool is_in_a_loop(Stmt *stmt, void *update)
{
    return stmt_is_loop(stmt) && stmt_contains(stmt, update);
}

static bool adds_one_at_most(Stmt *slice, const Reducing *reducing)
{
    const PlacedUpdate *only = &reducing->updates.items[0];
    const UpdateStep *step = &only->update.steps.items[0];
    int64_t value = 1;
    return reducing->updates.count == 1 && only->update.steps.count == 1 && step->op == OP_ADD &&
           type_is_integer(only->update.target->type) && only->update.target->type->kind != TYPE_BOOL &&
           (constant_integer(step->operand, &value) ? value == 1 : expr_is_truth_value(step->operand)) &&
           !stmt_any(slice, is_in_a_loop, only->stmt);
}

static void note_if_floating(StmtList *operands, Expr *expr)
{
    if (expr && type_is_floating(expr->type))
        list_add(operands, stmt_expression(expr));
}

static bool note_deciding_operands(Expr *expr, void *operands)
{
    if (expr->kind == EXPR_CONDITIONAL) {
        note_if_floating(operands, expr->condition);
    } else if (type_is_integer(expr->type) ||
               (expr->kind == EXPR_CALL && !library_is_continuous(expr_callee(expr)))) {
        list_each (argument, expr->arguments)
            note_if_floating(operands, argument);
        note_if_floating(operands, expr->left);
        note_if_floating(operands, expr->right);
    }
    return false;
}

static bool note_deciding_condition(Stmt *stmt, void *operands)
{
    if (stmt->kind != STMT_EXPRESSION)
        note_if_floating(operands, stmt->value);
    return false;
}

/* What the iteration has stored may hold the sum too. */
static bool decides_by(const Finder *finder, const Nest *nest, const Symbol *sum)
{
    Stmt *body = finder->scan->body;
    StmtList code = {0};
    stmt_any_expr(body, note_deciding_operands, &code);
    stmt_any(body, note_deciding_condition, &code);
    if (code.count == 0)
        return false;
    Stmt *operands = stmt_block(code);
    Stmt *slice = stmt_block(STMTS(slice_for(body, stmt_free_variables(operands)), operands));
    return stmt_mentions(slice, sum) ||
           !slice_sees_same_memory(slice, body, nest, nest_loop(nest, finder->innermost));
}

/* Another order changes a floating sum's last bits, and nothing larger must hang on those. */
static const char *judge_floating_sum(const Finder *finder, const Nest *nest, const Running *running)
{
    if (finder->keeps_rounding)
        return "it is marked seq, and has a floating sum";
    if (running->is_read && decides_by(finder, nest, running->variable))
        return string_format("a test or an integer depends on the rounding of '%s'", running->variable->name);
    return NULL;
}

static const char *judge_running(const Finder *finder, const Nest *nest, Running *running, Stmt *slice)
{
    const char *name = running->variable->name;
    Reducing reducing = reducing_of(slice, expr_name(running->variable));
    if (!reducing_is_possible(&reducing))
        return string_format("'%s' is not only summed, or what is added depends on a running value", name);
    if (!reducing_is_safe(&reducing) || reducing.op == REDUCE_AND || reducing.op == REDUCE_OR ||
        (type_is_floating(running->variable->type) && (reducing.nans & NAN_ENTERS)))
        return string_format("another order could change '%s'", name);
    running->is_read =
        running->address || reducing_of(finder->scan->body, expr_name(running->variable)).has_other_use;
    running->counts_by_one = adds_one_at_most(slice, &reducing);
    bool rounds = reducing.op == REDUCE_SUM && type_is_floating(running->variable->type);
    return rounds ? judge_floating_sum(finder, nest, running) : NULL;
}

static const char *find_running_values(Finder *finder, const Nest *nest)
{
    Scan *scan = finder->scan;
    SymbolList variables = {0};
    list_each (running, scan->running)
        list_add(&variables, running.variable);
    Stmt *slice = slice_for(scan->body, variables);
    bool is_read = false;
    for (int i = 0; i < scan->running.count; i++) {
        const char *why_not = judge_running(finder, nest, &scan->running.items[i], slice);
        if (why_not)
            return why_not;
        is_read |= scan->running.items[i].is_read;
    }
    if (!is_read)
        return scan->choices.count ? NULL : "it reads no running value, and chooses no iteration";
    if (!slice_sees_same_memory(slice, scan->body, nest, nest_loop(nest, finder->innermost)))
        return "what it adds may come from what it has just stored";
    scan->slice = clone_stmt(slice, NULL);
    return NULL;
}

static void prepare_shares(Scan *scan)
{
    Stmt *code = scan->slice ? scan->slice : scan->body;
    for (int i = 0; i < scan->running.count; i++) {
        Expr *share = expr_name(scan->running.items[i].variable);
        scan->running.items[i].op = share_prepare(code, share, reducing_of(code, share).op);
    }
}

/* ---- Memory */

/* A counter that wraps would come back to elements that it has passed. */
static void hide_appends(Finder *finder, Stmt *copy, Stmt *innermost, const Running *running)
{
    Scan *scan = finder->scan;
    const Symbol *counter = running->variable;
    bool may_wrap = type_size(counter->type) == 4 && type_is_unsigned(counter->type);
    if (!type_is_integer(counter->type) || type_size(counter->type) < 4 ||
        (may_wrap && stmt_holds_loop(scan->body)))
        return;
    int64_t longest = hide_appended_elements(scan, copy, &innermost->body, running);
    if (longest && may_wrap)
        scan_require(scan,
                     expr_folded(OP_LESS_EQUAL, expr_copy(scan->count), expr_int(UINT32_MAX / longest)));
}

/* Such a variable has no home in which the launcher could look at it. */
static bool is_from_memory(const Scan *scan, const Symbol *variable)
{
    list_each (running, scan->running)
        if (running.variable == variable)
            return running.address;
    return false;
}

static const char *require_independence(Finder *finder)
{
    Scan *scan = finder->scan;
    Stmt *copy = clone_stmt(finder->loop, NULL);
    StmtList loops = STMTS(copy);
    while (loops.count < scan->loops.count)
        list_add(&loops, tightly_nested_loop(list_last(loops)));
    list_each (running, scan->running)
        hide_appends(finder, copy, list_last(loops), &running);
    list_each (held, scan->held)
        if (!held.counter || is_from_memory(scan, held.counter))
            return string_format("it may overwrite elements of '%s' that it has yet to read",
                                 held.array->name);
    const Nest *nest = analysed(finder, copy);
    list_each (loop, loops) {
        Dependence dependence = dependence_carried_by(nest, nest_loop(nest, loop));
        if (dependence.verdict != DEPENDENCE_NONE)
            return dependence.reason;
        scan_require(scan, dependence.condition);
    }
    return NULL;
}

static const char *require_safe_guesses(Finder *finder, const Nest *nest, ExprList guessed)
{
    bool may_trap = false;
    list_each (expr, guessed)
        may_trap |= expr_may_trap_apart_from_loads(expr);
    Expr *test = may_trap ? NULL : loads_are_safe(nest, guessed);
    finder->has_guessed_badly = !test;
    if (!test)
        return "what it evaluates for a better value might trap for another";
    scan_require(finder->scan, test);
    return NULL;
}

/* Every iteration loads them, though the loop itself may pass over some. */
static const char *require_held_elements(const Finder *finder)
{
    list_each (held, finder->scan->held) {
        Stmt loads = *finder->loop;
        loads.body = stmt_expression(held.element);
        Expr *test = loads_are_safe(analysed(finder, clone_stmt(&loads, NULL)), EXPRS(held.element));
        if (!test)
            return string_format("the extent of '%s' cannot be tested", held.array->name);
        scan_require(finder->scan, test);
    }
    return NULL;
}

/* ---- The search */

static bool counts_past_limit(Expr *expr, void *count)
{
    (void)expr;
    return ++*(int *)count > MOST_EXPRESSIONS;
}

/* Each loop of a nest is tried in turn, at a cost that grows fast with the depth beneath it. */
bool scan_is_too_long(Stmt *loop)
{
    return stmt_any_expr(loop, counts_past_limit, &(int){0}) || nest_depth(loop) > MOST_DEPTH;
}

static bool forget_plan(Stmt *stmt, void *finder)
{
    const LoopPlan *plan = stmt->plan;
    if (!plan)
        return false;
    ((Finder *)finder)->keeps_rounding |= plan->directive && directive_clause(plan->directive, CLAUSE_SEQ);
    *stmt->plan = (LoopPlan){.mode = LOOP_SERIAL};
    return false;
}

static const char *take_apart(Finder *finder)
{
    Effects effects = effects_of_stmt(finder->loop);
    if (effects.has_atomics || effects.has_unknown_effects || effects.jumps || effects.returns)
        return "it has an atomic, a jump or an effect that cannot be seen";
    stmt_any(finder->loop, forget_plan, finder);
    const char *why_not = number_iterations(finder);
    if (why_not)
        return why_not;
    expand_calls(finder->innermost->body);
    const Nest *nest = analysed(finder, finder->loop);
    Expr *disjoint = bounds_disjoint(nest);
    if (!disjoint)
        return "its accesses may overlap in a way that cannot be tested";
    Scan *scan = finder->scan;
    scan_require(scan, disjoint);
    keep_cells_in_variables(scan, nest, finder->innermost);
    why_not = bring_to_plain_statements(&finder->innermost->body);
    if (why_not)
        return why_not;
    carry_elements_in_variables(scan, analysed(finder, finder->loop), finder->innermost);
    scan->body = finder->innermost->body;
    hold_own_elements(scan, finder->loop);
    return NULL;
}

static const char *search(Finder *finder, const Stmt *loop)
{
    *finder->scan = (Scan){0};
    finder->loop = clone_stmt(loop, NULL);
    ExprList guessed = {0};
    const char *why_not = take_apart(finder);
    why_not = why_not ? why_not : sort_variables(finder, &guessed);
    if (why_not)
        return why_not;
    const Nest *nest = analysed(finder, finder->loop);
    why_not = find_running_values(finder, nest);
    why_not = why_not ? why_not : require_safe_guesses(finder, nest, guessed);
    why_not = why_not ? why_not : require_independence(finder);
    why_not = why_not ? why_not : require_held_elements(finder);
    if (why_not)
        return why_not;
    prepare_shares(finder->scan);
    return note_chosen_iterations(finder->scan);
}

const char *scan_find_choices(Stmt *copy, Stmt *innermost, Symbol *region, struct Assumptions *assumptions,
                              Scan *scan)
{
    *scan = (Scan){.number = symbol_variable("number", type_basic(TYPE_LONG))};
    Finder finder = {scan, copy, innermost, region, assumptions, .seeks_best = true};
    stmt_any(copy, forget_plan, &finder);
    SymbolList carried = scan_carried_variables(copy);
    list_each (variable, carried)
        if (stmt_mention_count(copy, variable) > stmt_mention_count(innermost->body, variable))
            return string_format("'%s' is used outside its innermost loop", variable->name);
    expand_calls(innermost->body);
    const char *why_not = bring_to_plain_statements(&innermost->body);
    scan->body = innermost->body;
    ExprList guessed = {0};
    why_not = why_not ? why_not : sort_variables(&finder, &guessed);
    if (why_not)
        return why_not;
    const Nest *nest = analysed(&finder, copy);
    why_not = find_running_values(&finder, nest);
    why_not = why_not || !scan->slice ? why_not : "it reads a running value";
    why_not = why_not ? why_not : require_safe_guesses(&finder, nest, guessed);
    if (why_not)
        return why_not;
    prepare_shares(scan);
    why_not = note_chosen_iterations(scan);
    innermost->body = scan->body;
    return why_not;
}

const char *scan_find(const Stmt *loop, Symbol *region, struct Assumptions *assumptions, Scan *scan)
{
    Finder finder = {scan, .region = region, .assumptions = assumptions, .seeks_best = true};
    const char *why_not = search(&finder, loop);
    if (!finder.has_guessed_badly)
        return why_not;
    finder.seeks_best = false;
    return search(&finder, loop) ? why_not : NULL;
}
