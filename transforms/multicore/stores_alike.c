#include "transforms/multicore/stores_alike.h"

#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/memory/types.h"
#include "transforms/analysis/syntax/loop_plans.h"
#include "transforms/analysis/trace/summary.h"
#include "transforms/offload/reductions/reduction_rules.h"

typedef struct {
    Stmt *loop;
    Map targets; /* lvalues, and variables */
} Stores;

static bool fits_one_store(const Expr *target)
{
    const Type *type = target->type;
    return type_is_scalar(type) && type->kind != TYPE_COMPLEX && type_size(type) <= 8 && !type->qualifiers &&
           !expr_is_bit_field(target) && lvalue_is_aligned(target);
}

static bool is_outside_atomics(Stmt **slot, void *unused)
{
    (void)unused;
    return (*slot)->kind != STMT_DIRECTIVE;
}

static void mark_store(Expr **slot, void *context)
{
    const Stores *stores = context;
    Expr *store = *slot, *target = store->left;
    if (store->kind != EXPR_ASSIGN || store->op != OP_NONE ||
        !map_get(&stores->targets, target->kind == EXPR_NAME ? (void *)target->symbol : target) ||
        !fits_one_store(target) || loop_reduces_part_of(stores->loop, clause_variable_root(target)))
        return;
    *slot = expr_intrinsic_call(INTRINSIC_STORE_ALIKE, store->type,
                                EXPRS(expr_unary(OP_ADDRESS, target), store->right));
}

static bool is_shared_place(const Reference *reference, const NestLoop *loop)
{
    return reference->access.loop == loop && !reference->access.is_atomic &&
           !reference->address.base->is_local &&
           !((reference->private_in | reference->reduced_in) & loop_bit(loop));
}

bool mark_stores_alike(Stmt *loop)
{
    Stores stores = {.loop = loop};
    Nest *nest = nest_analyse(loop);
    const NestLoop *outermost = nest_loop(nest, loop);
    list_each (access, nest->accesses) {
        if (!access->is_write || (((const Reference *)access)->stored_varies & loop_bit(outermost)))
            continue;
        const Expr *stride = access_usual_stride(access, outermost);
        int64_t elements = 0;
        bool stays = stride && constant_integer(stride, &elements) && !elements;
        if (stays && !fits_one_store(access->expr) && is_shared_place((const Reference *)access, outermost))
            return false;
        if (stays || !stride)
            map_put(&stores.targets, access->expr, loop);
    }
    SymbolList written = effects_of_stmt(loop).written;
    list_each (variable, written)
        if (type_is_scalar(variable->type) && only_constant_stored(loop->body, variable))
            map_put(&stores.targets, variable, loop);
    walk_stmt(&loop->body,
              &(Visitor){.stmt = is_outside_atomics, .after_expr = mark_store, .context = &stores});
    return true;
}
