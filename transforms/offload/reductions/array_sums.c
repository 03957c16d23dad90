/* A sum into a long array, done with atomics. The alternative, a copy of the array for every thread, takes
 * memory and time in proportion to both.
 *
 *     #pragma acc loop reduction(+:h[0:n])        #pragma acc loop
 *     for (...) h[key[i]] += w[i];          ->    for (...)
 *                                                     #pragma acc atomic
 *                                                     h[key[i]] += w[i];
 */
#include "transforms/offload/reductions/array_sums.h"

#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/edit/rewrite.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/values/atomic.h"

enum { LONGEST_PRIVATE_SUM = 16 };

typedef struct {
    Symbol *array;
    int mentions; /* in updates that can be atomic, and in reduction clauses */
    bool rewrites;
} Sum;

static Stmt *as_atomic(Stmt *stmt)
{
    Stmt *construct = stmt_new(STMT_DIRECTIVE, stmt->location);
    construct->directive = NEW(Directive);
    *construct->directive = (Directive){
        .kind = DIRECTIVE_ATOMIC, .location = stmt->location, .name = "atomic", .text = "acc atomic"};
    construct->body = stmt;
    return construct;
}

static bool is_element_of(const Expr *expr, const Symbol *array)
{
    if (expr->kind != EXPR_INDEX)
        return false;
    return expr_variable(expr->left) == array || (expr_unconverted(expr->left)->type->kind == TYPE_ARRAY &&
                                                  is_element_of(expr_unconverted(expr->left), array));
}

static void visit_plan(LoopPlan *plan, Sum *sum)
{
    ReductionList others = {0};
    list_each (reduction, plan->reductions) {
        if (clause_variable_root(reduction.variable) == sum->array)
            sum->mentions++;
        else
            list_add(&others, reduction);
    }
    if (sum->rewrites)
        plan->reductions = others;
}

static bool visit_update(Stmt **slot, void *context)
{
    Sum *sum = context;
    Stmt *stmt = *slot;
    Atomic atomic;
    if (stmt->plan)
        visit_plan(stmt->plan, sum);
    if (stmt->kind != STMT_EXPRESSION)
        return stmt->kind != STMT_DIRECTIVE;
    if (atomic_recognise(as_atomic(stmt), &atomic) && (atomic.op == OP_ADD || atomic.op == OP_SUBTRACT) &&
        atomic_is_native(&atomic) && is_element_of(atomic.target, sum->array) &&
        !expr_mentions(atomic.operand, sum->array) &&
        stmt_mention_count(stmt_expression(atomic.target), sum->array) == 1) {
        sum->mentions += stmt_mention_count(stmt, sum->array);
        *slot = sum->rewrites ? as_atomic(stmt) : stmt;
    }
    return false;
}

static bool is_long(const Expr *span)
{
    int64_t count = 0;
    return span->kind == EXPR_SECTION &&
           (!constant_integer(span->length, &count) || type_has_variable_size(span->type) ||
            count * type_size(span->type) > LONGEST_PRIVATE_SUM * type_size(type_element(span->type)));
}

bool make_sums_atomic(Stmt *loop, Symbol *array)
{
    Sum sum = {.array = array};
    Visitor visitor = {.stmt = visit_update, .context = &sum};
    walk_stmt(&loop, &visitor);
    if (sum.mentions != stmt_mention_count(loop, array))
        return false;
    sum.rewrites = true;
    walk_stmt(&loop, &visitor);
    return true;
}

static bool rewrite_outermost_loop(Stmt **slot, void *context)
{
    const ComputeRegion *region = context;
    Stmt *loop = *slot;
    if (!loop->plan || loop->plan->mode == LOOP_SERIAL)
        return true;
    ReductionList reductions = loop->plan->reductions;
    list_each (reduction, reductions) {
        Symbol *array = clause_variable_root(reduction.variable);
        if (reduction.op == REDUCE_SUM && is_long(reduction.variable) &&
            list_has(region->outer_variables, array) && make_sums_atomic(loop, array))
            unit_report(region->unit, loop->location, "the sum into '%s' is done with atomics", array->name);
    }
    return false;
}

void sum_arrays_atomically(ComputeRegion *region)
{
    if (unit_allows(region->unit, OPTIMISATION_HISTOGRAM))
        walk_stmt(&region->body, &(Visitor){.stmt = rewrite_outermost_loop, .context = region});
}
