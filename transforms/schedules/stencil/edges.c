/* Where x is known to be e, adding a multiple of x - e to a subscript changes nothing. The multiple is the
 * one that x has in the array's other subscripts, so that the analysis finds a neighbour:
 *
 *     if (y == n - 1)                      if (y == n - 1)
 *         ... u[(n - 2) * n + x]     ->        ... u[(n - 2) * n + x + (y - (n - 1)) * n]
 */
#include "transforms/schedules/stencil/edges.h"

#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/values/linear.h"
#include "transforms/analysis/values/traps.h"
#include "transforms/schedules/stencil/pattern.h"

typedef struct Pin {
    const struct Pin *outer;
    Symbol *index;
    Expr *value;
} Pin;

typedef struct {
    Stmt *body;
    SymbolList parameters;
    Temporaries *temporaries;
    Map elements; /* an array's variable -> ExprList of its elements as they were, without temporaries */
    LIST(LoopShape) loops;
    const Pin *pins;
} Unpinner;

/* ---- Tests */

static Expr *last_value(const LoopShape *loop, bool is_highest)
{
    if (is_highest != shape_counts_up(loop))
        return expr_copy(loop->first);
    bool is_strict = loop->comparison == OP_LESS || loop->comparison == OP_GREATER;
    return expr_folded(is_highest ? OP_SUBTRACT : OP_ADD, expr_copy(loop->bound), expr_int(is_strict));
}

static Expr *pinned_at(const LoopShape *loop, Operator op, Expr *left, Expr *right, bool truth)
{
    int64_t shift = 0;
    if (!type_is_integer(right->type) || expr_mentions(right, loop->index) ||
        !differ_by_constant(left, expr_name(loop->index), &shift) || shift < -1 || shift > 1)
        return NULL;
    if (op == OP_EQUAL || op == OP_NOT_EQUAL)
        return truth == (op == OP_EQUAL) ? expr_folded(OP_SUBTRACT, expr_copy(right), expr_int(shift)) : NULL;
    bool is_above = (op == OP_GREATER || op == OP_GREATER_EQUAL) == truth;
    bool is_strict = (op == OP_GREATER || op == OP_LESS) == truth;
    Expr *end = last_value(loop, is_above);
    int64_t distance = 0;
    return differ_by_constant(right, end, &distance) && distance == shift + is_strict * (is_above ? -1 : 1)
               ? end
               : NULL;
}

Expr *index_pinned_by(const LoopShape *loop, const Expr *comparison, bool truth)
{
    if (comparison->kind != EXPR_BINARY || !operator_is_comparison(comparison->op) ||
        (loop->constant_step != 1 && loop->constant_step != -1) || loop->floating_bound ||
        !type_is_integer(loop->index->type))
        return NULL;
    Expr *value = pinned_at(loop, comparison->op, comparison->left, comparison->right, truth);
    return value ? value
                 : pinned_at(loop, comparison_mirrored(comparison->op), comparison->right, comparison->left,
                             truth);
}

static bool is_invariant(const Unpinner *unpinner, Expr *value)
{
    SymbolList variables = expr_free_variables(value);
    list_each (variable, variables)
        if (!list_has(unpinner->parameters, variable))
            return false;
    return expr_is_pure(value) && !expr_may_trap(value);
}

/* `pins`, and those that follow where `condition` is `truth`. */
static const Pin *assume(const Unpinner *unpinner, const Pin *pins, const Expr *condition, bool truth)
{
    condition = expr_unconverted(condition);
    if (condition->kind == EXPR_UNARY && condition->op == OP_NOT)
        return assume(unpinner, pins, condition->left, !truth);
    if (condition->kind == EXPR_BINARY && condition->op == (truth ? OP_AND : OP_OR))
        return assume(unpinner, assume(unpinner, pins, condition->left, truth), condition->right, truth);
    list_each (loop, unpinner->loops) {
        Expr *value = index_pinned_by(&loop, condition, truth);
        if (value && is_invariant(unpinner, value))
            return arena_copy(&(Pin){pins, loop.index, value}, sizeof(Pin));
    }
    return pins;
}

/* ---- Subscripts */

/* What it grows by with the index, if that is plain to see; else NULL. A wrong one would do no harm. */
static Expr *slope_of(Expr *subscript, const Symbol *index)
{
    if (!type_is_integer(subscript->type))
        return NULL;
    if (subscript->kind == EXPR_CAST)
        return slope_of(subscript->left, index);
    if (subscript->kind != EXPR_BINARY)
        return expr_variable(subscript) == index ? expr_int(1) : NULL;
    bool is_in_left = expr_mentions(subscript->left, index);
    Expr *other = is_in_left ? subscript->right : subscript->left;
    Expr *slope = slope_of(is_in_left ? subscript->left : subscript->right, index);
    if (!slope || expr_mentions(other, index))
        return NULL;
    if (subscript->op == OP_MULTIPLY)
        return expr_folded(OP_MULTIPLY, slope, expr_copy(other));
    return subscript->op == OP_ADD || (subscript->op == OP_SUBTRACT && is_in_left) ? slope : NULL;
}

/* The element or row that it is a part of, or the array. */
static Expr *outer_part(const Expr *element)
{
    return expr_unconverted(element->left);
}

static Symbol *array_of(const Expr *element)
{
    while (element->kind == EXPR_INDEX)
        element = outer_part(element);
    return expr_variable(element);
}

static bool is_number(const Expr *expr)
{
    return expr->kind == EXPR_INDEX && type_is_arithmetic(expr->type) && array_of(expr);
}

static bool is_integer(const Symbol *variable, void *unused)
{
    (void)unused;
    return type_is_integer(variable->type);
}

static bool note_element(Expr *expr, void *context)
{
    Unpinner *unpinner = context;
    if (!is_number(expr))
        return false;
    if (!map_get(&unpinner->elements, array_of(expr)))
        map_put(&unpinner->elements, array_of(expr), NEW(ExprList));
    list_add((ExprList *)map_get(&unpinner->elements, array_of(expr)),
             without_temporaries(unpinner->temporaries, expr, is_integer, NULL));
    return false;
}

/* Returns whether the model, an element of the same array, shows where the index belongs. */
static bool unpin_like(const Unpinner *unpinner, Expr *element, const Expr *model, const Pin *pin)
{
    for (; element->kind == EXPR_INDEX && model->kind == EXPR_INDEX;
         element = outer_part(element), model = outer_part(model)) {
        Expr *slope = slope_of(model->right, pin->index);
        if (!slope || !is_invariant(unpinner, slope))
            continue;
        Expr *distance = expr_folded(OP_SUBTRACT, expr_name(pin->index), expr_copy(pin->value));
        Expr *zero = expr_folded(OP_MULTIPLY, distance, slope);
        /* A negative subscript must stay so. */
        if (type_is_unsigned(zero->type) && interval_of_expr(element->right).low < 0)
            zero = expr_cast(zero, type_basic(TYPE_LONG));
        element->right = expr_binary(OP_ADD, element->right, zero);
        return true;
    }
    return false;
}

static void unpin(Unpinner *unpinner, Expr *element)
{
    /* Most bodies have no such case. */
    if (!unpinner->temporaries) {
        unpinner->temporaries = temporaries_in(unpinner->body);
        stmt_any_expr(unpinner->body, note_element, unpinner);
    }
    const ExprList *models = map_get(&unpinner->elements, array_of(element));
    for (const Pin *pin = unpinner->pins; pin && models; pin = pin->outer) {
        if (expr_mentions(without_temporaries(unpinner->temporaries, element, is_integer, NULL), pin->index))
            continue;
        list_each (model, *models)
            if (unpin_like(unpinner, element, model, pin))
                break;
    }
}

/* ---- The walk */

static Visitor visitor_of(Unpinner *unpinner);

/* One of the two slots is NULL. */
static void walk_case(Unpinner *unpinner, const Expr *condition, bool truth, Stmt **stmt, Expr **expr)
{
    const Pin *pins = unpinner->pins;
    Visitor visitor = visitor_of(unpinner);
    if (condition)
        unpinner->pins = assume(unpinner, pins, condition, truth);
    if (stmt)
        walk_stmt(stmt, &visitor);
    else
        walk_expr(expr, &visitor);
    unpinner->pins = pins;
}

static bool visit_expr(Expr **slot, void *context)
{
    Unpinner *unpinner = context;
    Expr *expr = *slot;
    if (expr->kind == EXPR_CONDITIONAL) {
        walk_case(unpinner, NULL, true, NULL, &expr->condition);
        walk_case(unpinner, expr->condition, true, NULL, &expr->left);
        walk_case(unpinner, expr->condition, false, NULL, &expr->right);
        return false;
    }
    if (!unpinner->pins || !is_number(expr))
        return true;
    unpin(unpinner, expr);
    return false;
}

/* As against a loop over offsets. */
static bool may_be_axis(const Stmt *loop, const LoopShape *shape)
{
    return (loop->plan && loop->plan->mode == LOOP_PARALLEL) || !short_loop_count(shape);
}

static bool visit_stmt(Stmt **slot, void *context)
{
    Unpinner *unpinner = context;
    Stmt *stmt = *slot;
    LoopShape shape;
    if (stmt->kind == STMT_IF) {
        walk_case(unpinner, NULL, true, NULL, &stmt->value);
        walk_case(unpinner, stmt->value, true, &stmt->body, NULL);
        walk_case(unpinner, stmt->value, false, &stmt->otherwise, NULL);
    } else if (stmt->kind == STMT_FOR && !loop_recognise(stmt, &shape) && may_be_axis(stmt, &shape)) {
        list_add(&unpinner->loops, shape);
        walk_case(unpinner, NULL, true, &stmt->body, NULL);
        unpinner->loops.count--;
    } else {
        return true;
    }
    return false;
}

static Visitor visitor_of(Unpinner *unpinner)
{
    return (Visitor){.stmt = visit_stmt, .expr = visit_expr, .context = unpinner};
}

static bool is_way_in(Stmt *stmt, void *unused)
{
    (void)unused;
    return stmt->kind == STMT_LABEL || stmt->kind == STMT_CASE;
}

void unpin_subscripts(Stmt *body, SymbolList parameters)
{
    Unpinner unpinner = {.body = body};
    Effects effects = effects_of_stmt(body);
    list_each (parameter, parameters)
        if (!list_has(effects.written, parameter) && !list_has(effects.escaping, parameter))
            list_add(&unpinner.parameters, parameter);
    if (!stmt_any(body, is_way_in, NULL))
        walk_case(&unpinner, NULL, true, &body, NULL);
}
