/* Each gang runs the whole body, and its own chunks of the loops that offload/gangs/ has marked:
 *
 *     for (long gang = 0; gang < gangs; gang++) {
 *         ... what every gang does ...
 *         for (long start = gang * chunk; start < count; start += gangs * chunk)
 *             ... the iterations of one chunk ...
 *     }
 */
#include "transforms/multicore/gangs.h"

#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/edit/rewrite.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/syntax/loop_plans.h"
#include "transforms/analysis/syntax/lvalues.h"
#include "transforms/multicore/cost.h"
#include "transforms/offload/gangs/gang_data.h"
#include "transforms/offload/gangs/gang_loops.h"
#include "transforms/offload/loops/independence.h"

typedef struct {
    Symbol *number, *count; /* of the gang at hand, and of them all */
    KernelGangs gangs;      /* with a variable for each extent */
    bool is_routine;
} Dealer;

static Expr *defined(const char *name, Expr *value, StmtList *out)
{
    Symbol *variable = symbol_variable(name, type_basic(TYPE_LONG));
    list_add(out, stmt_define(variable, value));
    return expr_name(variable);
}

static Expr *extreme(Intrinsic which, Expr *a, Expr *b)
{
    return expr_intrinsic_call(which, type_basic(TYPE_LONG), EXPRS(a, b));
}

static Expr *at_least_one(Expr *value)
{
    return extreme(INTRINSIC_GREATEST, expr_cast(value, type_basic(TYPE_LONG)), expr_int(1));
}

static Stmt *own_iterations(Stmt *loop, Expr *gang, Expr *gangs)
{
    Expr *size = loop->plan->gang_chunk;
    StmtList loops = size ? collapsed_loops(loop) : STMTS(loop), code = {0}, each = {0};
    Symbol *start = symbol_variable("start", type_basic(TYPE_LONG)),
           *number = symbol_variable("number", start->type);
    Expr *count = loops_define_indices(loops, number, &code, &each);
    list_add(&each, list_last(loops)->body);
    if (!size)
        size = expr_binary(
            OP_DIVIDE,
            expr_binary(OP_ADD, expr_copy(count), expr_binary(OP_SUBTRACT, expr_copy(gangs), expr_int(1))),
            expr_copy(gangs));
    else /* a larger one could overflow */
        size = extreme(INTRINSIC_LEAST, expr_cast(expr_is_pure(size) ? size : expr_int(1), start->type),
                       expr_copy(count));
    Expr *chunk = defined("chunk", at_least_one(size), &code);
    StmtList turn = {0};
    Expr *end = defined(
        "end",
        extreme(INTRINSIC_LEAST, expr_binary(OP_ADD, expr_name(start), expr_copy(chunk)), expr_copy(count)),
        &turn);
    list_add(&turn, stmt_counting(number, expr_name(start), end, NULL, stmt_block(each)));
    list_last(turn)->location = loop->location;
    list_add(&code, stmt_counting(start, expr_binary(OP_MULTIPLY, gang, expr_copy(chunk)), count,
                                  expr_binary(OP_MULTIPLY, gangs, chunk), stmt_block(turn)));
    return stmt_block(code);
}

static bool reduces_beyond_locals(const Stmt *loop)
{
    list_each (reduction, loop->plan->reductions) {
        const Symbol *root = clause_variable_root(reduction.variable);
        if (!root || root->storage != STORAGE_AUTOMATIC || type_holds_pointer(root->type))
            return true;
    }
    return false;
}

static void deal_loop(Stmt **slot, void *context)
{
    const Dealer *dealer = context;
    Stmt *loop = *slot;
    if (!loop->plan || !(loop->plan->levels & LEVEL_GANG))
        return;
    Expr *gang = expr_name(dealer->number), *gangs = expr_name(dealer->count);
    int dimension = dealer->is_routine ? 0 : loop->plan->gang_dimension;
    if (dimension) {
        ExprList extents = dealer->gangs.extents;
        gangs = dimension <= extents.count ? expr_copy(extents.items[dimension - 1]) : expr_int(1);
        gang = expr_binary(OP_REMAINDER,
                           expr_folded(OP_DIVIDE, gang, gangs_in_dimensions(&dealer->gangs, dimension - 1)),
                           expr_copy(gangs));
    }
    *slot = stmt_is_parallel_loop(loop) ? own_iterations(loop, gang, gangs)
                                        : stmt_if(expr_binary(OP_EQUAL, gang, expr_int(0)), loop, NULL);
    /* The caller does not know of it, and so has given the gangs no shares. */
    if (dealer->is_routine && reduces_beyond_locals(loop))
        *slot = stmt_pragma("omp critical(acc_gang_totals)", *slot);
}

static void deal_loops(Dealer *dealer, Stmt **body)
{
    walk_stmt(body, &(Visitor){.after_stmt = deal_loop, .context = dealer});
}

void deal_routine(CoreCode *code, Stmt **body)
{
    Type *wide = type_basic(TYPE_LONG);
    Dealer dealer = {symbol_variable("gang", wide), symbol_variable("gangs", wide), .is_routine = true};
    decide_loops_unchecked(code->program, &(Report){0}, *body, true);
    deal_loops(&dealer, body);
    prepend_statements(
        body, STMTS(stmt_define(dealer.number, expr_intrinsic_call(INTRINSIC_GANG_NUMBER, wide, NO_EXPRS)),
                    stmt_define(dealer.count, expr_intrinsic_call(INTRINSIC_GANG_COUNT, wide, NO_EXPRS))));
}

/* ---- What the gangs reduce together */

typedef struct {
    Stmt *body;
    SymbolList outer;
    ReductionList reductions;
    Map covered; /* a reduced variable -> the outermost loop that reduces it */
    bool is_possible;
} Totals;

static bool is_own(const Totals *totals, const Symbol *root)
{
    return root && !list_has(totals->outer, root) && !type_holds_pointer(root->type);
}

static bool note_totals(Stmt *loop, void *context)
{
    Totals *totals = context;
    for (int i = 0; loop->plan && i < loop->plan->reductions.count; i++) {
        Reduction reduction = loop->plan->reductions.items[i];
        const Symbol *root = clause_variable_root(reduction.variable);
        Stmt *first = root ? map_get(&totals->covered, root) : NULL;
        if (is_own(totals, root) || (first && first != loop && stmt_contains(first, loop)))
            continue;
        SymbolList variables = expr_free_variables(reduction.variable);
        list_each (variable, variables)
            totals->is_possible &= list_has(totals->outer, variable);
        totals->is_possible &=
            root && stmt_mention_count(loop, root) == stmt_mention_count(totals->body, root);
        map_put(&totals->covered, root, loop);
        list_add(&totals->reductions,
                 (Reduction){reduction.op, expr_copy(reduction.variable), reduction.is_implicit});
    }
    return false;
}

/* Returns false if the gangs must take turns. */
static bool find_totals(const ComputeRegion *region, Stmt *body, ReductionList *reductions)
{
    Totals totals = {.body = body, .outer = stmt_free_variables(body), .is_possible = true};
    stmt_any(body, note_totals, &totals);
    /* Each gang applies its own total to these, which is itself a plain update only for some operators. */
    list_each (result, region->gang_results) {
        bool is_extreme = result.op == REDUCE_MAX || result.op == REDUCE_MIN;
        totals.is_possible &= result.op != REDUCE_AND && result.op != REDUCE_OR &&
                              (!is_extreme || type_is_integer(result.variable->type));
        list_add(&totals.reductions, (Reduction){result.op, expr_copy(result.variable), false});
    }
    *reductions = totals.reductions;
    return totals.is_possible;
}

/* ---- Regions */

static bool changes_own_data(Stmt *stmt, void *unused)
{
    (void)unused;
    return stmt_is_parallel_loop(stmt) && stmt->plan->levels == LEVEL_GANG;
}

bool region_needs_gangs(const ComputeRegion *region)
{
    if (!region->gangs || region->gangs->are_counted)
        return region->gangs != NULL;
    if (region->gangs->apart.count || !stmt_any(region->body, changes_own_data, NULL) ||
        effects_of_stmt(region->construct->body).has_unknown_effects)
        return false;
    Outside outside = outside_gang_loops((GangCode){.body = region->body, .owner = region->directive});
    return !region->gangs->extents.count || !writes_shared_data(&outside.code, outside.code.body);
}

static Stmt *acting_as(Expr *gang, Expr *gangs)
{
    return stmt_intrinsic_call(INTRINSIC_ACT_AS_GANG, EXPRS(gang, gangs));
}

void run_gang_by_gang(CoreCode *code, ComputeRegion *region)
{
    Type *wide = type_basic(TYPE_LONG);
    Dealer dealer = {symbol_variable("gang", wide), symbol_variable("gangs", wide), .is_routine = false};
    StmtList statements = {0};
    for (int i = 0; region->gangs->are_counted && i < region->gangs->extents.count; i++)
        list_add(&dealer.gangs.extents,
                 defined("extent", at_least_one(expr_copy(region->gangs->extents.items[i])), &statements));
    if (!dealer.gangs.extents.count)
        list_add(&dealer.gangs.extents,
                 defined("extent", expr_intrinsic_call(INTRINSIC_CORE_COUNT, wide, NO_EXPRS), &statements));
    list_add(&statements,
             stmt_define(dealer.count, gangs_in_dimensions(&dealer.gangs, dealer.gangs.extents.count)));

    Stmt *body = region->cores_version;
    ReductionList reductions = {0};
    decide_loops_unchecked(code->program, &code->report, body, true);
    const char *obstacle = find_totals(region, body, &reductions) ? why_tied_to_thread(code, body)
                                                                  : "what they reduce cannot be given shares";
    bool has_much_work = stmt_holds_loop(body) || stmt_holds_call(region->construct->body);
    deal_loops(&dealer, &body);
    if (stmt_calls_gang_routine(body))
        body = stmt_block(STMTS(acting_as(expr_name(dealer.number), expr_name(dealer.count)), body,
                                acting_as(expr_int(0), expr_int(0))));
    Stmt *loop = stmt_counting(dealer.number, expr_int(0), expr_name(dealer.count), NULL, body);
    loop->location = region->directive->location;
    loop->plan = NEW(LoopPlan);
    *loop->plan = (LoopPlan){.mode = LOOP_PARALLEL, .reductions = reductions};
    list_add(&statements, loop);
    region->cores_version = stmt_block(statements);
    if (obstacle) {
        report_add(&code->report, loop->location, "its gangs take turns on one core: %s", obstacle);
        return;
    }
    CoreLoop *core = NEW(CoreLoop);
    core->loop = clone_stmt(loop, NULL);
    loop_recognise(core->loop, &core->shape);
    core->cost = has_much_work ? cost_of_much_work() : cost_of(core->loop->body, core->loop);
    map_put(&code->program->core_loops, loop, core);
    report_add(&code->report, loop->location, "its gangs are shared among the cores");
}
