#include "transforms/multicore/sweeps.h"

#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/inspect/spell.h"
#include "ast/library.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/multicore/cost.h"
#include "transforms/multicore/decide.h"

enum { MOST_ACCESSES = 160 };

/* Within an address, only the outermost element is not read. */
static bool is_load(Expr *expr, void *unused)
{
    (void)unused;
    return expr->type->kind != TYPE_ARRAY && (expr->kind == EXPR_INDEX || expr->kind == EXPR_MEMBER ||
                                              (expr->kind == EXPR_UNARY && expr->op == OP_DEREFERENCE));
}

static bool loads(Expr *expr)
{
    while (expr && expr->kind == EXPR_CAST)
        expr = expr->left;
    if (expr && expr->kind == EXPR_UNARY && expr->op == OP_ADDRESS && expr->left->kind == EXPR_INDEX)
        return loads(expr->left->left) || loads(expr->left->right);
    return expr && expr_any(expr, is_load, NULL);
}

/* A held sweep has copies of the scalars that it names, but a function would see their later values. */
static bool may_see_globals(Expr *expr, void *unused)
{
    (void)unused;
    const Symbol *callee = expr_callee(expr);
    if (expr->kind != EXPR_CALL || (callee && library_is_pure(callee)))
        return false;
    if (!callee || !callee->body)
        return true;
    SymbolList read = effects_of_stmt(callee->body).read;
    list_each (variable, read)
        if (variable->storage != STORAGE_AUTOMATIC && !type_is_const(variable->type))
            return true;
    return false;
}

static Expr *stride_in_bytes(const Access *access, const NestLoop *loop)
{
    Expr *stride = access_stride(access, loop);
    if (!stride || loads(stride))
        return NULL;
    return expr_folded(OP_MULTIPLY, expr_copy(stride),
                       expr_integer(type_size(access->type), type_basic(TYPE_LONG)));
}

static bool describe_touch(const Nest *nest, const Access *access, SweepTouch *touch)
{
    if (!access->base || access->is_through_table || type_has_variable_size(access->type))
        return false;
    *touch = (SweepTouch){expr_copy(access_first_address(access)), access->type, access->is_write, NULL, {0}};
    if (!touch->address || loads(touch->address))
        return false;
    for (const NestLoop *loop = access->loop; loop; loop = loop->parent) {
        Expr *stride = loop->not_counted || !loop->is_rectangular ? NULL : stride_in_bytes(access, loop);
        int64_t bytes = 0;
        if (!stride || !is_known_before(loop_trip_count(&loop->shape), nest->stmt))
            return false;
        if (!loop->parent)
            touch->row_stride = stride;
        else if (!constant_integer(stride, &bytes) || bytes)
            list_add(&touch->axes, (SweepAxis){loop_trip_count(&loop->shape), stride});
    }
    return touch->row_stride != NULL;
}

const char *describe_sweep(const CoreLoop *core, Sweep *sweep)
{
    Stmt *loop = core->loop;
    const LoopShape *shape = &core->shape;
    Effects effects = effects_of_stmt(loop);
    if (loop->plan->reductions.count)
        return "has a reduction";
    if (shape->constant_step != 1 || !type_is_integer(shape->index->type) ||
        type_size(shape->index->type) > 8 ||
        !type_compatible(type_unqualified(shape->index->type), shape->seen_as))
        return "does not count up by one";
    if (effects.has_atomics || effects.has_unknown_effects || stmt_any_expr(loop, may_see_globals, NULL))
        return "has atomics, or calls that depend on more than their arguments";
    SymbolList variables = stmt_free_variables(loop);
    list_each (variable, variables)
        if (variable->type->kind != TYPE_ARRAY &&
            (!type_is_scalar(variable->type) || list_has(effects.written, variable) ||
             list_has(effects.escaping, variable)))
            return string_format("uses '%s', which is neither an array nor a fixed scalar", variable->name);

    Assumptions *assumptions = assumptions_before(loop);
    Nest *nest = nest_analyse_assuming(loop, assumptions);
    if (nest->opaque || effects.finds_pointers || nest->accesses.count > MOST_ACCESSES)
        return "has accesses that cannot be listed";
    list_each (access, nest->accesses) {
        SweepTouch touch;
        if (!describe_touch(nest, access, &touch))
            return string_format("has an irregular access, %s", expr_spelling(access->expr));
        list_add(&sweep->touches, touch);
    }
    sweep->test = assumptions_test(assumptions);
    if (loads(sweep->test) || loads(core->test) || !is_known_before(shape->first, loop) ||
        !is_known_before(loop_trip_count(shape), loop))
        return "reads its bounds from memory";
    return NULL;
}
