#include "transforms/schedules/band/typical.h"

#include <stdlib.h>

#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/values/linear.h"
#include "transforms/analysis/values/traps.h"

/* Temporaries and arguments are followed, so one estimate looks at no more nodes than this. */
enum { MOST_NODES = 60 };

typedef struct {
    const Surroundings *surroundings;
    int *nodes_left;
} Estimate;

static Expr *typical_value(Estimate estimate, Expr *expr);

static Expr *combined(Operator op, Expr *left, Expr *right)
{
    return left && right ? expr_folded(op, left, right) : NULL;
}

static Expr *half(Expr *value)
{
    return combined(OP_DIVIDE, value, expr_long(2));
}

static Expr *typical_variable(Estimate estimate, Symbol *variable)
{
    const Surroundings *here = estimate.surroundings;
    int position = list_index(here->parameters, variable);
    if (position >= 0)
        return typical_value((Estimate){here->caller, estimate.nodes_left}, here->arguments.items[position]);
    int64_t constant = 0;
    if (variable_is_constant(&(Map){0}, variable, &constant))
        return expr_long(constant);
    Expr *value = temporary_value(here->temporaries, variable);
    return value ? typical_value(estimate, value) : NULL;
}

/* `a < b ? a : b`, in any of its spellings. */
static bool is_minimum(const Expr *choice)
{
    const Expr *test = expr_unconverted(choice->condition);
    if (test->kind != EXPR_BINARY || !operator_is_comparison(test->op) || test->op == OP_EQUAL ||
        test->op == OP_NOT_EQUAL)
        return false;
    bool is_less = test->op == OP_LESS || test->op == OP_LESS_EQUAL;
    return expr_equal(expr_unconverted(is_less ? test->left : test->right), expr_unconverted(choice->left)) &&
           expr_equal(expr_unconverted(is_less ? test->right : test->left), expr_unconverted(choice->right));
}

static Expr *typical_choice(Estimate estimate, const Expr *choice)
{
    Expr *one = typical_value(estimate, choice->left), *other = typical_value(estimate, choice->right);
    if (!is_minimum(choice))
        return half(combined(OP_ADD, one, other));
    if (!one || !other)
        return one ? one : other;
    return expr_conditional(expr_folded(OP_LESS, expr_copy(one), expr_copy(other)), one, other);
}

static Expr *typical_result(Estimate estimate, const Expr *expr)
{
    if (expr->op == OP_REMAINDER || expr->op == OP_BIT_AND)
        return half(typical_value(estimate, expr->right));
    if (expr->op != OP_ADD && expr->op != OP_SUBTRACT && expr->op != OP_MULTIPLY && expr->op != OP_DIVIDE)
        return NULL;
    Expr *left = typical_value(estimate, expr->left);
    return combined(expr->op, left, left ? typical_value(estimate, expr->right) : NULL);
}

static Expr *typical_value(Estimate estimate, Expr *expr)
{
    int64_t constant = 0;
    if (--*estimate.nodes_left < 0 || !type_is_integer(expr->type))
        return NULL;
    if (constant_integer(expr, &constant))
        return expr_long(constant);
    if (kernel_host_can_evaluate(estimate.surroundings->kernel, expr) && !expr_may_trap(expr))
        return expr_cast(expr_copy(expr), type_basic(TYPE_LONG));
    if (expr->kind == EXPR_NAME)
        return typical_variable(estimate, expr->symbol);
    if (expr->kind == EXPR_CAST)
        return typical_value(estimate, expr->left);
    if (expr->kind == EXPR_CONDITIONAL && expr->left)
        return typical_choice(estimate, expr);
    return expr->kind == EXPR_BINARY ? typical_result(estimate, expr) : NULL;
}

/* The two ends may be unknown, so long as one is the other plus something that is known. */
static Expr *typical_distance(Estimate estimate, Expr *from, Expr *to)
{
    int64_t constant = 0;
    if (differ_by_constant(to, from, &constant))
        return expr_long(constant);
    const Expr *sum = expr_unconverted(to);
    if (sum->kind == EXPR_BINARY && sum->op == OP_ADD &&
        expr_equal(expr_unconverted(sum->left), expr_unconverted(from)))
        return typical_value(estimate, sum->right);
    Expr *end = typical_value(estimate, to);
    return combined(OP_SUBTRACT, end, typical_value(estimate, from));
}

Expr *typical_count(const Surroundings *surroundings, const LoopShape *shape)
{
    if (!shape->constant_step || !type_is_integer(shape->index->type) || shape->floating_bound)
        return NULL;
    Estimate estimate = {surroundings, &(int){MOST_NODES}};
    Expr *distance = shape_counts_up(shape) ? typical_distance(estimate, shape->first, shape->bound)
                                            : typical_distance(estimate, shape->bound, shape->first);
    bool takes_bound = shape->comparison == OP_LESS_EQUAL || shape->comparison == OP_GREATER_EQUAL;
    Expr *count = combined(OP_DIVIDE, distance, expr_long(llabs(shape->constant_step)));
    count = combined(OP_ADD, count, expr_long(takes_bound));
    /* Two ends that are unrelated may be typically the same. */
    int64_t constant = 0;
    return count && !expr_may_trap(count) && !(constant_integer(count, &constant) && constant <= 0) ? count
                                                                                                    : NULL;
}
