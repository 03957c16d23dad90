/* Recognises counted loops, and proves which are steady. The proofs may take it that a loop which no jump
 * leaves comes to an end (C11 6.8.5p6), and that signed arithmetic does not overflow. */
#include "transforms/analysis/values/loop.h"

#include <stdlib.h>

#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/inspect/spell.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/syntax/loop_plans.h"
#include "transforms/analysis/syntax/widening.h"
#include "transforms/analysis/values/temporaries.h"
#include "transforms/analysis/values/updates.h"

/* A header while it is read. */
typedef struct {
    LoopShape *shape;
    bool may_leave;
    bool cannot_wrap; /* the step would overflow first */
    int64_t step;     /* 0 when not constant */
} Header;

/* The index itself, under conversions that keep all its bits. */
static bool is_index(const Expr *expr, const Symbol *index)
{
    while (expr->kind == EXPR_CAST &&
           (expr->is_implicit || (type_is_integer(expr->type) && type_is_integer(expr->left->type) &&
                                  type_size(expr->type) >= type_size(expr->left->type))))
        expr = expr->left;
    return expr->kind == EXPR_NAME && expr->symbol == index;
}

/* Only its low bits count where the index wraps: 255 takes an unsigned char one down. */
static void set_step(Header *header, Expr *amount, bool subtracts, const Type *computed_in)
{
    Type *type = header->shape->index->type;
    header->cannot_wrap = type->kind == TYPE_POINTER ||
                          (!type_is_unsigned(type) && type_is_integer(computed_in) &&
                           !type_is_unsigned(computed_in) && type_size(computed_in) == type_size(type));
    bool is_wide = type_size(type) > 8;
    Type *wide = type_basic(is_wide ? TYPE_INT128 : TYPE_LONG);
    if (subtracts) {
        Type *negated_in = type_size(amount->type) < type_size(wide) || !type_is_unsigned(amount->type)
                               ? wide
                               : type_basic(is_wide ? TYPE_UNSIGNED_INT128 : TYPE_UNSIGNED_LONG);
        amount = expr_unary(OP_NEGATE, expr_cast(amount, negated_in));
    }
    header->shape->step = expr_cast(amount, wide);
    Interval values = interval_of_expr(header->shape->step);
    if (values.low != values.high || values.low < INT64_MIN || values.low > INT64_MAX)
        return;
    int64_t step = (int64_t)values.low;
    if (type_is_integer(type) && type_size(type) < 8) {
        int64_t modulus = INT64_C(1) << 8 * type_size(type);
        step &= modulus - 1;
        step -= step >= modulus / 2 ? modulus : 0;
    }
    header->shape->step = expr_integer(step, type_basic(TYPE_LONG));
    /* Leaves room to compute with it. */
    header->step = step >= -(INT64_C(1) << 40) && step <= INT64_C(1) << 40 ? step : 0;
}

/* Whether the third clause just adds to the index. */
static bool read_step(Header *header, const Expr *step)
{
    const Symbol *index = header->shape->index;
    Update update;
    if (!step || !update_of_expr(step, &update) || expr_variable(update.target) != index ||
        update.steps.count != 1)
        return false;
    list_each (type, update.conversions)
        if (!type_wraps_or_widens(index->type, type))
            return false;
    const UpdateStep *only = &update.steps.items[0];
    bool subtracts = only->op == OP_SUBTRACT && !only->is_reversed;
    const Expr *amount = expr_unconverted(only->operand);
    if ((only->op != OP_ADD && !subtracts) || !type_is_integer(amount->type))
        return false;
    set_step(header, expr_copy(amount), subtracts, only->type);
    return true;
}

Operator comparison_mirrored(Operator op)
{
    if (op == OP_LESS || op == OP_GREATER)
        return op == OP_LESS ? OP_GREATER : OP_LESS;
    if (op == OP_LESS_EQUAL || op == OP_GREATER_EQUAL)
        return op == OP_LESS_EQUAL ? OP_GREATER_EQUAL : OP_LESS_EQUAL;
    return op;
}

bool shape_counts_up(const LoopShape *shape)
{
    return shape->comparison == OP_LESS || shape->comparison == OP_LESS_EQUAL;
}

/* For an integer, i < x is i < ceil(x), and i <= x is i <= floor(x). */
static Expr *whole_bound(const LoopShape *shape)
{
    bool rounds_up = shape->comparison == OP_LESS || shape->comparison == OP_GREATER_EQUAL;
    long double bound;
    if (constant_real(shape->bound, &bound) && bound > -1e15L && bound < 1e15L) {
        int64_t truncated = (int64_t)bound;
        return expr_integer(rounds_up ? truncated + (truncated < bound) : truncated - (truncated > bound),
                            type_basic(TYPE_LONG));
    }
    return expr_intrinsic_call(
        INTRINSIC_WHOLE_BOUND, type_basic(TYPE_LONG),
        EXPRS(expr_copy(shape->bound), expr_int(rounds_up), expr_int(shape_counts_up(shape))));
}

/* The type of the index's size that gives the same as these conversions of it, when converted just once; else
 * NULL. */
static Type *seen_type(const Expr *side)
{
    if (side->kind != EXPR_CAST)
        return type_unqualified(side->type);
    Type *seen = seen_type(side->left);
    if (!seen || !type_is_integer(side->type))
        return seen && type_holds_values_of(side->left->type, seen) ? seen : NULL;
    if (type_size(side->type) == type_size(seen))
        return type_unqualified(side->type);
    return type_holds_values_of(side->left->type, seen) ? seen : NULL;
}

static const char *read_condition(const Expr *condition, LoopShape *shape)
{
    const char *name = shape->index->name;
    const Expr *test = condition ? expr_unconverted(condition) : NULL;
    const char *is_other = string_format("its condition does not just compare '%s' with a bound", name);
    if (!test || test->kind != EXPR_BINARY || !operator_is_comparison(test->op) || test->op == OP_EQUAL ||
        !(is_index(test->left, shape->index) || is_index(test->right, shape->index)))
        return is_other;
    bool is_on_left = is_index(test->left, shape->index);
    shape->comparison = is_on_left ? test->op : comparison_mirrored(test->op);
    shape->bound = expr_standing_alone(is_on_left ? test->right : test->left);
    Type *type = shape->index->type;
    Type *compared = shape->bound->type;
    if (type->kind == TYPE_POINTER) {
        shape->seen_as = type;
        return compared->kind == TYPE_POINTER &&
                       type_compatible(type_unqualified(type->base), type_unqualified(compared->base))
                   ? NULL
                   : is_other;
    }
    shape->seen_as = seen_type(is_on_left ? test->left : test->right);
    if (!shape->seen_as)
        return is_other;
    if (shape->comparison == OP_NOT_EQUAL && type_is_floating(compared))
        return string_format("'!=' does not show where '%s' stops", name);
    if (compared->kind == TYPE_DOUBLE) {
        shape->floating_bound = type_size(type) >= 8 ? shape->bound : NULL;
        shape->bound = whole_bound(shape);
    }
    return type_is_integer(shape->bound->type) ? NULL : "its bound is not an integer";
}

/* ---- Whether it is steady */

/* Whether the condition compares the index's own value. */
static bool sees_value(const LoopShape *shape)
{
    const Type *type = shape->index->type;
    return type->kind == TYPE_POINTER ||
           (!shape->floating_bound && type_holds_values_of(shape->seen_as, type) &&
            type_holds_values_of(shape->bound->type, type));
}

Interval shape_plain_values(const LoopShape *shape)
{
    Interval values =
        interval_intersect(interval_of_type(shape->index->type), interval_of_type(shape->seen_as));
    values = interval_intersect(values, interval_of_type(shape->bound->type));
    return shape->floating_bound
               ? interval_intersect(values, (Interval){-MOST_EXACT_DOUBLE, MOST_EXACT_DOUBLE})
               : values;
}

/* Whether the loop ends, or would run for too long, before the index leaves the plain values. */
static bool ends_in_time(const Header *header)
{
    const LoopShape *shape = header->shape;
    Interval plain = shape_plain_values(shape);
    Interval first = interval_of_expr(shape->first);
    Interval bound = interval_of_expr(shape->bound);
    Wide step = header->step;
    if (!interval_within(first, plain))
        return false;
    Interval farthest = interval_add(first, interval_point(step * MOST_TRIPS));
    if (!header->may_leave && interval_within(farthest, plain))
        return true;
    if (shape->comparison == OP_NOT_EQUAL)
        return llabs(header->step) == 1 && interval_within(bound, plain) &&
               (step > 0 ? first.high <= bound.low : first.low >= bound.high);
    bool is_strict = shape->comparison == OP_LESS || shape->comparison == OP_GREATER;
    return step > 0 ? bound.high <= plain.high - step + is_strict : bound.low >= plain.low - step - is_strict;
}

/* The index is signed and compared as unsigned, but it cannot get from one sign to the other. */
static bool keeps_its_sign(const Header *header)
{
    const LoopShape *shape = header->shape;
    if (!header->cannot_wrap || shape->floating_bound)
        return false;
    return (header->step > 0 && interval_of_expr(shape->first).low >= 0) ||
           (llabs(header->step) == 1 && !header->may_leave && shape->comparison != OP_NOT_EQUAL);
}

static bool is_steady(const Header *header)
{
    const LoopShape *shape = header->shape;
    bool is_ordered = shape->comparison != OP_NOT_EQUAL;
    if (header->step == 0)
        return is_ordered && header->cannot_wrap && sees_value(shape);
    if (is_ordered && shape_counts_up(shape) != (header->step > 0))
        return false;
    /* One that is left by a jump may never meet its bound. */
    if (!is_ordered && header->may_leave)
        return type_is_integer(shape->index->type) && ends_in_time(header);
    if (header->cannot_wrap && (sees_value(shape) || !is_ordered))
        return true;
    /* After a wrap, a power of two would lead to the same values again, and so to no end. */
    bool would_not_end = is_ordered && !header->may_leave && __builtin_popcountll(llabs(header->step)) == 1;
    return (would_not_end && sees_value(shape)) || keeps_its_sign(header) || ends_in_time(header);
}

static const char *find_course(const Header *header)
{
    LoopShape *shape = header->shape;
    shape->is_steady = is_steady(header);
    if (!shape->is_steady && shape->comparison == OP_NOT_EQUAL && shape->index->type->kind == TYPE_POINTER)
        return string_format("'!=' does not show where '%s' stops", shape->index->name);
    if (!shape->is_steady && shape->comparison != OP_NOT_EQUAL && header->cannot_wrap && sees_value(shape))
        return string_format("'%s' moves away from its bound", shape->index->name);
    shape->constant_step = shape->is_steady ? header->step : 0;
    if (shape->is_steady && shape->comparison == OP_NOT_EQUAL) {
        shape->comparison = header->step > 0 ? OP_LESS : OP_GREATER;
        /* The index meets the bound, which is therefore one of its values. */
        if (!sees_value(shape)) {
            shape->seen_as = type_unqualified(shape->index->type);
            shape->bound = expr_cast(shape->bound, shape->seen_as);
        }
    }
    return NULL;
}

static const char *read_header(const Stmt *loop, LoopShape *shape, bool may_leave)
{
    if (loop->kind != STMT_FOR)
        return "it is not a 'for' loop";
    Expr *first = NULL;
    Symbol *index = shape->index = loop_initialisation(loop, &first);
    if (!index)
        return "its first clause does not set exactly one variable";
    if ((!type_is_integer(index->type) && index->type->kind != TYPE_POINTER) ||
        index->type->kind == TYPE_BOOL)
        return string_format("its index '%s' is neither an integer nor a pointer", index->name);
    shape->first = expr_standing_alone(first);
    Header header = {.shape = shape, .may_leave = may_leave};
    if (!read_step(&header, loop->step))
        return string_format("its last clause does not just add to or subtract from '%s'", index->name);
    if (shape->step->kind == EXPR_INTEGER && shape->step->integer == 0)
        return "its step is zero";
    const char *why = read_condition(loop->value, shape);
    why = why ? why : find_course(&header);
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

static bool may_change(const Stmt *loop, const Effects *body, const Symbol *variable)
{
    return list_has(body->written, variable) ||
           (list_has(body->escaping, variable) && (body->writes_memory || body->has_unknown_effects) &&
            stmt_may_write_through(loop->body, variable));
}

static bool modifies_part_of(Expr *expr, void *limit)
{
    Expr *target = expr_modified(expr);
    return target && (target->kind != EXPR_NAME || type_is_record(target->type)) && expr_holds(limit, target);
}

static const char *limit_changes(const Stmt *loop, const Effects *body, Expr *limit)
{
    Effects effects = effects_of_expr(limit);
    list_each (variable, effects.read)
        if (type_is_scalar(variable->type) && may_change(loop, body, variable))
            return string_format("its body changes '%s', on which its bound or step depends", variable->name);
    if (stmt_any_expr(loop->body, modifies_part_of, limit))
        return string_format("its body changes '%s'", expr_spelling(limit));
    return NULL;
}

static const char *recognise(const Stmt *loop, LoopShape *shape, bool may_leave)
{
    *shape = (LoopShape){0};
    const char *why = read_header(loop, shape, may_leave);
    if (why)
        return why;
    Effects body = effects_of_stmt(loop->body);
    if (may_change(loop, &body, shape->index))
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
