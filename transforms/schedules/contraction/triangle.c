/* The longest row of the triangle reads all of one factor, and a row that is not empty reads its part of the
 * other. So the tiles of the box read nothing that the program would not, but for empty rows. Those must lie
 * in device memory. */
#include "transforms/schedules/contraction/triangle.h"

#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/dependence/bounds.h"
#include "transforms/analysis/values/linear.h"
#include "transforms/schedules/band/estimate.h"

/* Each costs an analysis of the kernel. */
enum { MOST_TRIALS = 3 };

static bool counts_up_plainly(const NestLoop *loop)
{
    const LoopShape *shape = &loop->shape;
    if (loop->not_counted || shape->constant_step != 1 || shape->floating_bound)
        return false;
    const Type *index = shape->index->type;
    const Stmt *init = stmt_unbraced(loop->stmt->init);
    return type_is_integer(index) && !type_is_unsigned(index) && type_size(index) >= 4 &&
           shape->bound->type->kind == index->kind && init && init->kind == STMT_DECLARATION;
}

static bool follows(const Expr *end, const NestLoop *outer)
{
    int64_t offset = 0;
    return differ_by_constant(end, expr_name(outer->shape.index), &offset);
}

/* The loop around it whose index, plus a constant, is one of its ends; else NULL. */
static const NestLoop *diagonal_of(const Kernel *kernel, const NestLoop *loop)
{
    if (!counts_up_plainly(loop))
        return NULL;
    const LoopShape *shape = &loop->shape;
    for (const NestLoop *outer = loop->parent; outer; outer = outer->parent)
        if (counts_up_plainly(outer) && outer->shape.index->type->kind == shape->index->type->kind &&
            loop_is_fixed(kernel, outer) &&
            ((follows(shape->bound, outer) && kernel_host_can_evaluate(kernel, shape->first)) ||
             (follows(shape->first, outer) && kernel_host_can_evaluate(kernel, shape->bound))))
            return outer;
    return NULL;
}

static Expr *in_row(const Expr *expr, const NestLoop *outer, bool is_last)
{
    const LoopShape *shape = &outer->shape;
    Expr *index =
        is_last ? expr_folded(OP_SUBTRACT, expr_copy(shape->bound), expr_int(shape->comparison == OP_LESS))
                : expr_copy(shape->first);
    Substitution substitution = {0};
    map_put(&substitution.values, shape->index, expr_cast(index, type_unqualified(shape->index->type)));
    return clone_expr(expr, &substitution);
}

/* NULL if that cannot be tested. */
static Expr *lies_on_device(const Contraction *found, const Factor *factor)
{
    const Kernel *box = found->kernel;
    Symbol *variable = factor->access->variable;
    Bounds bounds;
    if (!variable || bounds_of(box->nest, variable, &bounds) ||
        !kernel_host_can_evaluate(box, bounds.first) || !kernel_host_can_evaluate(box, bounds.count))
        return NULL;
    nest_use_device_extents(box->nest, box->region);
    return bounds_on_device(box->nest, variable);
}

static bool match_box(const Kernel *kernel, int position, Contraction *found)
{
    Kernel *copy = kernel_part(kernel, NULL, clone_stmt(kernel->body, NULL));
    const NestLoop *loop = copy->nest->loops.items[position], *outer = diagonal_of(copy, loop);
    const LoopShape *shape = &loop->shape;
    bool is_lower = follows(shape->bound, outer);
    Stmt *stmt = loop->stmt;
    stmt->init = stmt_define(shape->index, in_row(shape->first, outer, false));
    stmt->value = expr_binary(shape->comparison, expr_name(shape->index), in_row(shape->bound, outer, true));
    if (contraction_match(kernel_part(kernel, NULL, copy->body), found))
        return false;

    /* Only the work of one element may lie within the loop, since other work keeps its loops as they are. */
    const NestLoop *deepest =
        list_last(found->chain) == found->term ? found->term->parent : list_last(found->chain);
    const NestLoop *other = deepest == found->left.axis ? found->right.axis : found->left.axis;
    if (deepest->stmt != stmt || deepest == found->batch || other->stmt != outer->stmt)
        return false;
    found->in_triangle =
        is_lower ? expr_binary(shape->comparison, expr_name(shape->index), expr_copy(shape->bound))
                 : expr_binary(OP_GREATER_EQUAL, expr_name(shape->index), expr_copy(shape->first));
    Expr *fills_rows =
        expr_folded(shape->comparison, in_row(shape->first, outer, true), in_row(shape->bound, outer, false));
    found->box_is_readable = expr_folded(
        OP_OR, fills_rows, lies_on_device(found, other == found->left.axis ? &found->left : &found->right));
    return true;
}

static bool is_around_a_term(const NestLoop *loop)
{
    return loop->children.count > 0 ? loop->depth >= 1 && loop->depth <= 2
                                    : loop->depth >= 2 && loop->depth <= 3;
}

bool triangle_match(const Kernel *kernel, Contraction *found)
{
    int trials = 0;
    list_each (loop, kernel->nest->loops)
        if (is_around_a_term(loop) && loop_is_parallel(loop) && diagonal_of(kernel, loop) &&
            trials++ < MOST_TRIALS && match_box(kernel, loop_index, found))
            return true;
    return false;
}
