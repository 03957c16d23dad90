/* Builds the trip count of a counted loop, and its index in a given iteration. Both are exact: a steady loop
 * has a formula, and acc2cuda/count.cuh counts the others. */
#include <stdlib.h>

#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/query.h"
#include "transforms/analysis/memory/changes.h"
#include "transforms/analysis/syntax/widening.h"
#include "transforms/analysis/values/loop.h"

static Expr *as_type(Expr *expr, TypeKind kind)
{
    int64_t value;
    if (constant_integer(expr, &value) && type_size(type_basic(kind)) <= 8)
        return expr_integer(value, type_basic(kind));
    bool is_implied = expr->kind == EXPR_CAST && expr->is_implicit && type_is_integer(expr->left->type) &&
                      type_holds_values_of(expr->type, expr->left->type);
    return expr_cast(is_implied ? expr->left : expr, type_basic(kind));
}

/* The type in which arithmetic on the index cannot overflow, but only wrap around. */
static TypeKind wrapping_kind(const LoopShape *shape)
{
    return type_size(shape->index->type) > 8 ? TYPE_UNSIGNED_INT128 : TYPE_UNSIGNED_LONG;
}

/* Whether the way from the first value to the last may be too long for a long. */
static bool may_go_far(const LoopShape *shape)
{
    const Type *type = shape->index->type;
    return type_is_integer(type) && type_size(type) >= 8 &&
           (shape->constant_step == 0 || llabs(shape->constant_step) > LONGEST_SHORT_STEP);
}

/* The first value, as the condition sees it. */
static Expr *first_compared(const LoopShape *shape)
{
    Expr *first = expr_copy(shape->first);
    if (first->type->kind == TYPE_POINTER)
        return first;
    first = expr_cast(first, shape->seen_as);
    int64_t value;
    bool stays = type_holds_values_of(shape->bound->type, first->type) ||
                 (constant_integer(first, &value) && value >= 0);
    return stays && !shape->floating_bound ? first : expr_cast(first, shape->bound->type);
}

static Expr *distance(const LoopShape *shape, Expr *from, Expr *to)
{
    if (from->type->kind == TYPE_POINTER)
        return expr_binary(OP_SUBTRACT, to, from);
    const Type *compared = shape->bound->type;
    TypeKind kind = TYPE_LONG;
    if (may_go_far(shape) || type_size(compared) > 8 ||
        (type_size(compared) == 8 && type_is_unsigned(compared)))
        kind = wrapping_kind(shape);
    Expr *span = expr_folded(OP_SUBTRACT, as_type(to, kind), as_type(from, kind));
    return may_go_far(shape) ? span : as_type(span, TYPE_LONG);
}

static Expr *steady_count(const LoopShape *shape)
{
    bool up = shape_counts_up(shape);
    Expr *first = first_compared(shape);
    Expr *bound = expr_copy(shape->bound);
    Expr *span = up ? distance(shape, first, bound) : distance(shape, bound, first);
    Expr *step = as_type(expr_copy(shape->step), span->type->kind);
    step = up ? step : as_type(expr_unary(OP_NEGATE, step), span->type->kind);
    Expr *strictness = expr_int(shape->comparison == OP_LESS || shape->comparison == OP_GREATER);
    if (!may_go_far(shape)) {
        Expr *rounding = expr_folded(OP_SUBTRACT, expr_copy(step), strictness);
        return expr_folded(OP_DIVIDE, expr_folded(OP_ADD, span, rounding), step);
    }
    Expr *further_steps = expr_folded(OP_DIVIDE, expr_folded(OP_SUBTRACT, span, strictness), step);
    return as_type(expr_folded(OP_ADD, further_steps, expr_int(1)), TYPE_LONG);
}

static Expr *wrapping_count(const LoopShape *shape)
{
    static const Intrinsic counts[] = {[OP_LESS] = INTRINSIC_COUNT_BELOW,
                                       [OP_LESS_EQUAL] = INTRINSIC_COUNT_UP_TO,
                                       [OP_GREATER] = INTRINSIC_COUNT_ABOVE,
                                       [OP_GREATER_EQUAL] = INTRINSIC_COUNT_DOWN_TO,
                                       [OP_NOT_EQUAL] = INTRINSIC_COUNT_UNTIL};
    Expr *bound = expr_copy(shape->floating_bound ? shape->floating_bound : shape->bound);
    Expr *function = expr_intrinsic(counts[shape->comparison], NULL);
    function = expr_instantiate(function, EXPRS(expr_type(shape->seen_as), expr_type(bound->type)));
    return expr_invoke(function, type_basic(TYPE_LONG),
                       EXPRS(expr_copy(shape->first), bound, expr_copy(shape->step)));
}

Expr *loop_trip_count(const LoopShape *shape)
{
    if (!shape->is_steady)
        return wrapping_count(shape);
    Expr *count = as_type(steady_count(shape), TYPE_LONG);
    Expr *runs =
        expr_binary(comparison_mirrored(shape->comparison), expr_copy(shape->bound), first_compared(shape));
    int64_t known;
    if (constant_integer(runs, &known))
        return known ? count : expr_long(0);
    return expr_conditional(runs, count, expr_long(0));
}

Expr *loop_index_at(const LoopShape *shape, Expr *iteration)
{
    bool is_down = shape->constant_step < 0;
    Expr *step = shape->constant_step ? expr_int(llabs(shape->constant_step)) : expr_copy(shape->step);
    /* Only a unit step is sure to keep the product within the iteration's own type. */
    if (may_go_far(shape) || !shape->is_steady)
        iteration = as_type(iteration, wrapping_kind(shape));
    else if (llabs(shape->constant_step) != 1)
        iteration = as_type(iteration, TYPE_LONG);
    Expr *offset = expr_folded(OP_MULTIPLY, iteration, step);
    Operator op = is_down ? OP_SUBTRACT : OP_ADD;
    if (shape->index->type->kind == TYPE_POINTER)
        return expr_binary(op, expr_copy(shape->first), offset);
    return expr_cast(expr_folded(op, expr_copy(shape->first), offset), type_unqualified(shape->index->type));
}

Expr *shape_first_index(const LoopShape *shape)
{
    return expr_cast(expr_cast(expr_copy(shape->first), type_unqualified(shape->index->type)),
                     type_basic(TYPE_LONG));
}

Expr *value_before_loop(const Stmt *loop, const char *name, Expr *value, StmtList *before)
{
    int64_t constant = 0;
    const Symbol *named = expr_variable(value);
    Changes changes = named ? changes_of(loop->body) : (Changes){0};
    if (constant_integer(value, &constant) || (named && !set_has(changes.variables, named)))
        return value;
    Symbol *variable = symbol_variable(name, type_unqualified(value->type));
    list_add(before, stmt_define(variable, value));
    return expr_name(variable);
}

Expr *loops_define_indices(StmtList loops, Symbol *number, StmtList *before, StmtList *indices)
{
    Expr *inner_count = expr_long(1);
    for (int depth = loops.count - 1; depth >= 0; depth--) {
        const Stmt *loop = loops.items[depth];
        LoopShape shape;
        const char *why_not = loop_recognise(loop, &shape);
        if (why_not)
            internal_error("a parallel loop is not counted: %s", why_not);
        const char *name = shape.index->name;
        shape.first = value_before_loop(loop, string_format("%s_first", name), shape.first, before);
        shape.step = value_before_loop(loop, string_format("%s_step", name), shape.step, before);
        Symbol *count = symbol_variable(string_format("%s_count", name), type_basic(TYPE_LONG));
        list_add(before, stmt_define(count, loop_trip_count(&shape)));
        Expr *own = expr_folded(OP_DIVIDE, expr_name(number), expr_copy(inner_count));
        if (depth > 0)
            own = expr_binary(OP_REMAINDER, own, expr_name(count));
        list_insert(indices, 0, stmt_define(shape.index, loop_index_at(&shape, own)));
        inner_count = expr_folded(OP_MULTIPLY, expr_name(count), inner_count);
    }
    return inner_count;
}
