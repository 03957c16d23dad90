/* Recognises counted loops, and builds their trip counts. */
#include "transforms/analysis/loop.h"

#include "ast/build.h"
#include "ast/clone.h"
#include "ast/constant.h"
#include "ast/query.h"
#include "ast/spell.h"
#include "ast/walk.h"
#include "transforms/analysis/effects.h"

static Expr *as_long(Expr *expr)
{
    int64_t value;
    if (constant_integer(expr, &value))
        return expr_integer(value, type_basic(TYPE_LONG));
    return expr_cast(expr, type_basic(TYPE_LONG));
}

static Symbol *read_initialisation(const Stmt *loop, Expr **first)
{
    const Stmt *init = loop->kind == STMT_FOR ? loop->init : NULL;
    while (init && init->kind == STMT_SEQUENCE && init->statements.count == 1)
        init = init->statements.items[0];
    if (!init)
        return NULL;
    if (init->kind == STMT_DECLARATION && init->symbol->initializer && init->symbol->initializer->value) {
        *first = init->symbol->initializer->value;
        return init->symbol;
    }
    if (init->kind != STMT_EXPRESSION || init->value->kind != EXPR_ASSIGN || init->value->op != OP_NONE)
        return NULL;
    *first = init->value->right;
    return expr_variable(init->value->left);
}

Symbol *loop_initialised_variable(const Stmt *loop)
{
    Expr *first;
    return read_initialisation(loop, &first);
}

bool loop_privatises(const Stmt *loop, const Symbol *variable)
{
    if (!loop->plan)
        return false;
    list_each (item, loop->plan->privates)
        if (expr_variable(item) == variable ||
            (item->kind == EXPR_SECTION && variable->type->kind == TYPE_ARRAY &&
             clause_variable_root(item) == variable))
            return true;
    return loop->plan->directive && loop_initialised_variable(loop) == variable;
}

/* The index itself, under casts that cannot change its value. */
static bool is_index(const Expr *expr, const Symbol *index)
{
    while (expr->kind == EXPR_CAST &&
           (expr->is_implicit || (type_is_integer(expr->type) && type_is_integer(expr->left->type) &&
                                  type_size(expr->type) >= type_size(expr->left->type))))
        expr = expr->left;
    return expr->kind == EXPR_NAME && expr->symbol == index;
}

/* What the third clause adds to the index, as a long; else NULL. */
static Expr *read_step(const Expr *step, const Symbol *index)
{
    Expr *target = step ? expr_modified(step) : NULL;
    if (!target || expr_variable(target) != index)
        return NULL;
    if (step->kind == EXPR_UNARY)
        return as_long(expr_int(step->op == OP_PRE_INCREMENT || step->op == OP_POST_INCREMENT ? 1 : -1));
    Operator op = step->op;
    Expr *amount = step->right;
    if (op == OP_NONE) {
        const Expr *sum = expr_unconverted(step->right);
        if (sum->kind != EXPR_BINARY)
            return NULL;
        op = sum->op;
        if (is_index(sum->left, index))
            amount = sum->right;
        else if (op == OP_ADD && is_index(sum->right, index))
            amount = sum->left;
        else
            return NULL;
    }
    amount = expr_unconverted(amount);
    if ((op != OP_ADD && op != OP_SUBTRACT) || !type_is_integer(amount->type))
        return NULL;
    amount = as_long(expr_copy(amount));
    return op == OP_ADD ? amount : as_long(expr_unary(OP_NEGATE, amount));
}

static Operator mirrored(Operator op)
{
    if (op == OP_LESS || op == OP_GREATER)
        return op == OP_LESS ? OP_GREATER : OP_LESS;
    if (op == OP_LESS_EQUAL || op == OP_GREATER_EQUAL)
        return op == OP_LESS_EQUAL ? OP_GREATER_EQUAL : OP_LESS_EQUAL;
    return op;
}

static bool counts_up(const LoopShape *shape)
{
    return shape->comparison == OP_LESS || shape->comparison == OP_LESS_EQUAL;
}

/* For an integer, i < x is i < ceil(x), and i <= x is i <= floor(x). */
static Expr *whole_bound(Expr *bound, Operator comparison)
{
    if (bound->kind == EXPR_FLOATING && bound->floating >= 0 && bound->floating < 1e15L &&
        bound->floating == (long double)(int64_t)bound->floating)
        return expr_integer((int64_t)bound->floating, type_basic(TYPE_LONG));
    bool rounds_up = comparison == OP_LESS || comparison == OP_GREATER_EQUAL;
    Expr *truncated = expr_cast(expr_copy(bound), type_basic(TYPE_LONG));
    Expr *is_off = expr_binary(rounds_up ? OP_LESS : OP_GREATER, expr_copy(truncated), bound);
    return expr_binary(rounds_up ? OP_ADD : OP_SUBTRACT, truncated, is_off);
}

/* `!=` is an ordering unless the index is meant to wrap around on its way down. */
static bool order_inequality(LoopShape *shape)
{
    int64_t bound;
    shape->comparison = shape->constant_step > 0 ? OP_LESS : OP_GREATER;
    if (shape->constant_step >= 0 || !type_is_unsigned(shape->bound->type))
        return shape->constant_step != 0;
    return constant_integer(shape->bound, &bound) && bound >= 0 && bound <= INT32_MAX;
}

static const char *read_condition(const Expr *condition, LoopShape *shape)
{
    const char *name = shape->index->name;
    const Expr *test = condition ? expr_unconverted(condition) : NULL;
    if (!test || test->kind != EXPR_BINARY || !operator_is_comparison(test->op) || test->op == OP_EQUAL ||
        !(is_index(test->left, shape->index) || is_index(test->right, shape->index)))
        return string_format("its condition does not just compare '%s' with a bound", name);
    bool is_on_left = is_index(test->left, shape->index);
    shape->comparison = is_on_left ? test->op : mirrored(test->op);
    shape->bound = expr_copy(is_on_left ? test->right : test->left);
    TypeKind kind = shape->bound->type->kind;
    if (shape->comparison == OP_NOT_EQUAL) {
        if (type_is_floating(shape->bound->type) || !order_inequality(shape))
            return string_format("'!=' does not show where '%s' stops", name);
    } else if (kind == TYPE_DOUBLE) {
        shape->bound = whole_bound(shape->bound, shape->comparison);
    }
    if (!type_is_integer(shape->bound->type) && kind != TYPE_POINTER)
        return "its bound is not an integer";
    if (shape->constant_step != 0 && counts_up(shape) != (shape->constant_step > 0))
        return string_format("'%s' moves away from its bound", name);
    return NULL;
}

static const char *read_header(const Stmt *loop, LoopShape *shape)
{
    if (loop->kind != STMT_FOR)
        return "it is not a 'for' loop";
    Expr *first = NULL;
    Symbol *index = shape->index = read_initialisation(loop, &first);
    if (!index)
        return "its first clause does not set exactly one variable";
    if ((!type_is_integer(index->type) && index->type->kind != TYPE_POINTER) ||
        index->type->kind == TYPE_BOOL)
        return string_format("its index '%s' is neither an integer nor a pointer", index->name);
    shape->first = expr_copy(first);
    shape->step = read_step(loop->step, index);
    if (!shape->step)
        return string_format("its last clause does not just add to or subtract from '%s'", index->name);
    if (constant_integer(shape->step, &shape->constant_step) && shape->constant_step == 0)
        return "its step is zero";
    const char *why = read_condition(loop->value, shape);
    if (why)
        return why;
    Expr *parts[] = {shape->first, shape->bound, shape->step};
    for (int i = 0; i < COUNT_OF(parts); i++) {
        if (!expr_is_pure(parts[i]))
            return string_format("'%s' in its header may have side effects", expr_spelling(parts[i]));
        if (expr_mentions(parts[i], index))
            return string_format("its start, bound or step depends on '%s'", index->name);
    }
    return NULL;
}

static bool may_change(const Effects *body, const Symbol *variable)
{
    return list_has(body->written, variable) ||
           (list_has(body->escaping, variable) && (body->writes_memory || body->has_unknown_effects));
}

static bool is_same(Expr *expr, void *other)
{
    return expr_equal(expr, other);
}

static bool modifies_part_of(Expr *expr, void *limit)
{
    Expr *target = expr_modified(expr);
    return target && target->kind != EXPR_NAME && expr_any(limit, is_same, target);
}

static const char *limit_changes(const Stmt *loop, const Effects *body, Expr *limit)
{
    Effects effects = effects_of_expr(limit);
    list_each (variable, effects.read)
        if (type_is_scalar(variable->type) && may_change(body, variable))
            return string_format("its body changes '%s', on which its bound or step depends", variable->name);
    if (stmt_any_expr(loop->body, modifies_part_of, limit))
        return string_format("its body changes '%s'", expr_spelling(limit));
    return NULL;
}

static const char *recognise(const Stmt *loop, LoopShape *shape, bool may_leave)
{
    *shape = (LoopShape){0};
    const char *why = read_header(loop, shape);
    if (why)
        return why;
    Effects body = effects_of_stmt(loop->body);
    if (may_change(&body, shape->index))
        return string_format("its body changes its index '%s'", shape->index->name);
    if (body.jumps)
        return "a 'goto' enters or leaves it";
    if (!may_leave && (body.breaks || body.returns))
        return string_format("a '%s' leaves it", body.breaks ? "break" : "return");
    why = limit_changes(loop, &body, shape->bound);
    return why ? why : limit_changes(loop, &body, shape->step);
}

const char *loop_recognise(const Stmt *loop, LoopShape *shape)
{
    return recognise(loop, shape, false);
}

const char *loop_recognise_limits(const Stmt *loop, LoopShape *shape)
{
    return recognise(loop, shape, true);
}

static Expr *distance(const Expr *from, const Expr *to)
{
    if (from->type->kind == TYPE_POINTER)
        return expr_binary(OP_SUBTRACT, expr_copy(to), expr_copy(from));
    return expr_folded(OP_SUBTRACT, as_long(expr_copy(to)), as_long(expr_copy(from)));
}

Expr *loop_trip_count(const LoopShape *shape)
{
    bool up = counts_up(shape);
    Expr *span = up ? distance(shape->first, shape->bound) : distance(shape->bound, shape->first);
    Expr *step = up ? expr_copy(shape->step) : as_long(expr_unary(OP_NEGATE, expr_copy(shape->step)));
    bool is_strict = shape->comparison == OP_LESS || shape->comparison == OP_GREATER;
    Expr *rounding = expr_folded(OP_SUBTRACT, expr_copy(step), expr_int(is_strict));
    Expr *count = as_long(expr_folded(OP_DIVIDE, expr_folded(OP_ADD, span, rounding), step));
    /* The test is made in the loop's own types, which decide what a negative start means. */
    Expr *runs = expr_binary(mirrored(shape->comparison), expr_copy(shape->bound), expr_copy(shape->first));
    int64_t known;
    if (constant_integer(runs, &known))
        return known ? count : as_long(expr_int(0));
    return expr_conditional(runs, count, as_long(expr_int(0)));
}

Expr *loop_index_at(const LoopShape *shape, Expr *iteration)
{
    bool is_down = shape->constant_step < 0;
    Expr *step = shape->constant_step ? expr_int(is_down ? -shape->constant_step : shape->constant_step)
                                      : expr_copy(shape->step);
    /* Only a unit step is sure to keep the product within the iteration's own type. */
    if (shape->constant_step != 1 && shape->constant_step != -1)
        iteration = as_long(iteration);
    Expr *offset = expr_folded(OP_MULTIPLY, iteration, step);
    Operator op = is_down ? OP_SUBTRACT : OP_ADD;
    if (shape->index->type->kind == TYPE_POINTER)
        return expr_binary(op, expr_copy(shape->first), offset);
    return expr_cast(expr_folded(op, expr_copy(shape->first), offset), type_unqualified(shape->index->type));
}
