/* Expands helpers that take an array, spells out tests of the indices that go through variables, and splits a
 * read whose subscript is clamped at the border:
 *
 *     laplacian(u, i)                  ->    u[i - 1] + ...
 *     west = x > 0 ? x - 1 : x;
 *     ... u[y][west]                   ->    ... (x > 0 ? u[y][x - 1] : u[y][x])
 */
#include "transforms/schedules/stencil/prepare.h"

#include <stdlib.h>

#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/values/expansion.h"
#include "transforms/analysis/values/linear.h"
#include "transforms/analysis/values/temporaries.h"
#include "transforms/optimise/time_levels.h"
#include "transforms/program/program.h"
#include "transforms/schedules/stencil/edges.h"
#include "transforms/schedules/stencil/unroll.h"

/* ---- Variables that hold a choice between two subscripts */

typedef struct {
    const Temporaries *temporaries;
    LIST(LoopShape) loops; /* around the statement being visited */
    SymbolSet steady;      /* parameters, indices, and the temporaries that are set from those */
    SymbolSet choosing;    /* the temporaries whose values hold a choice */
    SET(ExprList) changed; /* lvalues that are written, or whose address is taken */
} Preparer;

static bool is_choice(Expr *expr, void *unused)
{
    (void)unused;
    return expr->kind == EXPR_CONDITIONAL && expr->left && type_is_integer(expr->type);
}

/* It has one value from here to the end of the iteration. */
static bool is_steady(const Preparer *preparer, Expr *value)
{
    SymbolList variables = expr_free_variables(value);
    list_each (variable, variables)
        if (!type_is_integer(variable->type) || !set_has(preparer->steady, variable))
            return false;
    return expr_is_pure(value) && !effects_of_expr(value).reads_memory;
}

static bool is_choosing(const Symbol *variable, void *preparer)
{
    return set_has(((const Preparer *)preparer)->choosing, variable);
}

static bool holds_choice(Expr *expr, void *preparer)
{
    return is_choice(expr, NULL) || (expr->kind == EXPR_NAME && is_choosing(expr->symbol, preparer));
}

static bool suits_tests(const Symbol *variable, void *preparer)
{
    return set_has(((const Preparer *)preparer)->steady, variable) &&
           (variable->type->kind == TYPE_BOOL ||
            (!type_is_unsigned(variable->type) && type_size(variable->type) >= 4));
}

static void note_definition(Preparer *preparer, Symbol *variable)
{
    Expr *value = temporary_value(preparer->temporaries, variable);
    if (!value || !type_is_integer(variable->type) || !is_steady(preparer, value))
        return;
    set_add(&preparer->steady, variable);
    if (expr_any(value, holds_choice, preparer))
        set_add(&preparer->choosing, variable);
}

/* ---- Splitting */

typedef struct {
    const Expr *choice;
    Expr *branch;
} Taken;

static bool take_branch(Expr **slot, void *context)
{
    const Taken *taken = context;
    if (!expr_equal(*slot, taken->choice))
        return true;
    *slot = expr_copy(taken->branch);
    return false;
}

static bool keep_first_choice(Expr *expr, void *found)
{
    if (is_choice(expr, NULL))
        *(Expr **)found = expr;
    return is_choice(expr, NULL);
}

static Expr *with_index(const Expr *expr, Symbol *index, Expr *value)
{
    Substitution substitution = {0};
    map_put(&substitution.values, index, value);
    return clone_expr(expr, &substitution);
}

/* Whether each side of a comparison moves evenly with the index, so that two points tell how it comes out at
 * all the others. That of x % 8 does not. */
static bool moves_evenly(const Expr *condition, Symbol *index)
{
    const Expr *test = expr_unconverted(condition);
    Expr *next = expr_binary(OP_ADD, expr_name(index), expr_int(1));
    int64_t slope = 0;
    return test->kind == EXPR_BINARY && operator_is_comparison(test->op) &&
           differ_by_constant(with_index(test->left, index, next), test->left, &slope) &&
           differ_by_constant(with_index(test->right, index, next), test->right, &slope);
}

/* Whether a comparison is known to be `truth` where the index is `value`. */
static bool is_at(const Expr *condition, Symbol *index, Expr *value, bool truth)
{
    Expr *test = expr_unconverted(with_index(condition, index, value));
    int64_t difference = 0;
    int64_t holds = 0;
    return differ_by_constant(test->left, test->right, &difference) &&
           constant_integer(expr_binary(test->op, expr_int(difference), expr_int(0)), &holds) &&
           (holds != 0) == truth;
}

/* For a choice that names the end of the loop where the other branch would step over it, as x > 0 ? x - 1 : 0
 * and x - 1 > 0 ? x - 1 : 0 do: the test that the index is not at that end. Else NULL. */
static Expr *test_for_end(const LoopShape *loop, const Expr *choice, bool stays_if_true, int direction)
{
    Expr *last = expr_folded(OP_SUBTRACT, expr_copy(loop->bound), expr_int(loop->comparison == OP_LESS));
    Expr *end = direction < 0 ? expr_copy(loop->first) : last;
    /* Next to the end, both branches give the same. */
    Expr *further = expr_binary(OP_SUBTRACT, expr_copy(end), expr_int(2 * direction));
    int64_t difference = 0;
    bool is_clamp = loop->constant_step == 1 && moves_evenly(choice->condition, loop->index) &&
                    differ_by_constant(stays_if_true ? choice->left : choice->right, end, &difference) &&
                    difference == 0 && is_at(choice->condition, loop->index, end, stays_if_true) &&
                    is_at(choice->condition, loop->index, further, !stays_if_true) &&
                    expr_unconverted(choice->condition)->op != (stays_if_true ? OP_NOT_EQUAL : OP_EQUAL);
    return is_clamp ? expr_binary(direction < 0 ? OP_GREATER : OP_LESS, expr_name(loop->index), end) : NULL;
}

/* A choice between a neighbour and the point itself, with the index standing for the point; else NULL. */
static Expr *as_clamp(const Preparer *preparer, Expr *choice)
{
    list_each (loop, preparer->loops) {
        for (int stays_if_true = 0; stays_if_true < 2; stays_if_true++) {
            int64_t step = 0;
            Expr *neighbour = stays_if_true ? choice->right : choice->left;
            if (!differ_by_constant(neighbour, expr_name(loop.index), &step) || llabs(step) != 1)
                continue;
            if (expr_variable(stays_if_true ? choice->left : choice->right) == loop.index)
                return choice;
            Expr *test = test_for_end(&loop, choice, stays_if_true, (int)step);
            if (test)
                return expr_conditional(test, expr_copy(neighbour), expr_name(loop.index));
        }
    }
    return NULL;
}

static Expr *with_branch(const Expr *element, const Expr *choice, Expr *branch)
{
    Expr *copy = expr_copy(element);
    walk_expr(&copy, &(Visitor){.expr = take_branch, .context = &(Taken){choice, branch}});
    return copy;
}

/* NULL if a choice in it is no clamp. */
static Expr *split(const Preparer *preparer, Expr *element, int depth)
{
    Expr *choice = NULL;

    if (!expr_any(element, keep_first_choice, &choice))
        return element;
    Expr *clamp = depth < preparer->loops.count ? as_clamp(preparer, choice) : NULL;
    if (!clamp)
        return NULL;
    Expr *then = split(preparer, with_branch(element, choice, clamp->left), depth + 1);
    Expr *otherwise = split(preparer, with_branch(element, choice, clamp->right), depth + 1);
    return then && otherwise ? expr_conditional(expr_copy(clamp->condition), then, otherwise) : NULL;
}

static bool has_steady_subscripts(const Preparer *preparer, const Expr *element)
{
    for (; element->kind == EXPR_INDEX; element = expr_unconverted(element->left))
        if (!is_steady(preparer, element->right))
            return false;
    return element->kind == EXPR_NAME;
}

static void see_through(Preparer *preparer, Expr **test)
{
    if (is_steady(preparer, *test))
        *test = without_temporaries(preparer->temporaries, *test, suits_tests, preparer);
}

static bool split_read(Expr **slot, void *context)
{
    Preparer *preparer = context;
    Expr *expr = *slot;
    Expr *target = expr->kind == EXPR_UNARY && expr->op == OP_ADDRESS ? expr->left : expr_modified(expr);
    if (target)
        set_add(&preparer->changed, target);
    if (expr->kind == EXPR_CONDITIONAL)
        see_through(preparer, &expr->condition);
    if (expr->kind != EXPR_INDEX || !type_suits_levels(expr->type) || set_has(preparer->changed, expr) ||
        !expr_is_pure(expr))
        return true;
    Expr *expanded = without_temporaries(preparer->temporaries, expr, is_choosing, preparer);
    Expr *parts = has_steady_subscripts(preparer, expanded) ? split(preparer, expanded, 0) : NULL;
    if (parts && parts != expanded)
        *slot = parts;
    return false;
}

/* Follows the statements in their order, so that a variable is set before it counts as steady. */
static void split_reads(Preparer *preparer, Stmt **slot)
{
    Stmt *stmt = *slot;
    LoopShape shape;
    if (stmt->kind == STMT_FOR && !loop_recognise(stmt, &shape) && type_is_integer(shape.index->type)) {
        list_add(&preparer->loops, shape);
        set_add(&preparer->steady, shape.index);
        split_reads(preparer, &stmt->body);
        preparer->loops.count--;
    } else if (stmt->kind == STMT_IF) {
        see_through(preparer, &stmt->value);
        split_reads(preparer, &stmt->body);
        if (stmt->otherwise)
            split_reads(preparer, &stmt->otherwise);
    } else if (stmt->kind == STMT_BLOCK || stmt->kind == STMT_SEQUENCE) {
        for (int i = 0; i < stmt->statements.count; i++)
            split_reads(preparer, &stmt->statements.items[i]);
    } else {
        walk_stmt(slot, &(Visitor){.expr = split_read, .context = preparer});
        if (stmt->kind == STMT_DECLARATION && stmt->symbol->initializer)
            note_definition(preparer, stmt->symbol);
        else if (stmt->kind == STMT_EXPRESSION && stmt->value->kind == EXPR_ASSIGN)
            note_definition(preparer, expr_variable(stmt->value->left));
    }
}

Kernel *kernel_prepared(const Kernel *kernel)
{
    Kernel *prepared = kernel_with_body(kernel, NULL, clone_stmt(kernel->body, NULL));
    expand_calls(prepared->body);
    if (!effects_of_stmt(prepared->body).jumps) {
        unroll_offset_loops(prepared->body, &kernel->program->constant_tables);
        Preparer preparer = {.temporaries = temporaries_in(prepared->body)};
        set_add_all(&preparer.steady, kernel->parameters);
        split_reads(&preparer, &prepared->body);
        unpin_subscripts(prepared->body, kernel->parameters);
    }
    return prepared;
}
