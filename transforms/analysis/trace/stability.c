/* Whether a load gives the same value throughout a nest. */
#include "ast/query.h"
#include "transforms/analysis/memory/types.h"
#include "transforms/analysis/syntax/lvalues.h"
#include "transforms/analysis/trace/trace.h"

/* The variable or member that the object or pointer comes from; NULL if that is not plain to see. */
static const void *source_of(const Trace *trace, const Expr *expr, bool is_pointer)
{
    if (expr->kind == EXPR_NAME)
        return is_pointer && set_has(trace->changes.variables, expr->symbol) ? NULL : expr->symbol;
    if (expr->kind == EXPR_MEMBER)
        return is_pointer ? expr->member : source_of(trace, expr->left, false);
    if (expr_decayed_array(expr) || (expr->kind == EXPR_UNARY && expr->op == OP_ADDRESS))
        return source_of(trace, expr->left, false);
    if (expr->kind == EXPR_BINARY && (expr->op == OP_ADD || expr->op == OP_SUBTRACT))
        return source_of(trace, expr->left->type->kind == TYPE_POINTER ? expr->left : expr->right, true);
    if (expr->kind == EXPR_INDEX || expr->kind == EXPR_UNARY || expr->kind == EXPR_CAST)
        return source_of(trace, expr->left, expr->left->type->kind == TYPE_POINTER);
    return NULL;
}

static int rows_followed(const Expr *lvalue)
{
    int rows = 0;
    for (const Expr *part = lvalue; part->kind == EXPR_INDEX; part = expr_unconverted(part->left))
        rows += part != lvalue && part->type->kind == TYPE_POINTER;
    return rows;
}

/* Elements are not the row pointers that lead to them, whatever their type. */
static bool is_beneath(const Expr *store, const Expr *load)
{
    return load->type->kind == TYPE_POINTER && load->kind == EXPR_INDEX && !type_holds_pointer(store->type) &&
           rows_followed(store) > rows_followed(load);
}

/* The two are alike in all that decides whether they reach a load. */
static bool are_alike(const Expr *a, const Expr *b)
{
    return a->type->kind == b->type->kind && a->type->tag == b->type->tag && a->member == b->member &&
           a->type->kind != TYPE_COMPLEX && lvalue_is_in_union(a) == lvalue_is_in_union(b) &&
           rows_followed(a) == rows_followed(b);
}

static void add_kind_of_store(Map *stores, const void *key, Expr *store)
{
    ExprList *kinds = map_get(stores, key);
    if (!kinds)
        map_put(stores, key, kinds = NEW(ExprList));
    list_each (kind, *kinds)
        if (are_alike(kind, store))
            return;
    list_add(kinds, store);
}

static const char any_source, unknown_source;

void sort_stores(Trace *trace)
{
    list_each (store, trace->changes.stores) {
        const void *source = source_of(trace, store, false);
        add_kind_of_store(&trace->stores, source ? source : &unknown_source, store);
        add_kind_of_store(&trace->stores, &any_source, store);
    }
}

static bool may_be_reached_from(const Trace *trace, const void *source, const Expr *load)
{
    const ExprList *stores = map_get(&trace->stores, source);
    if (stores)
        list_each (store, *stores)
            if (lvalues_may_alias(store, load) && !is_beneath(store, load))
                return true;
    return false;
}

bool load_is_stable(const Trace *trace, const Expr *lvalue, const Address *address)
{
    const Base *base = address->base;
    const void *source = base->source;
    list_each (step, address->steps)
        if (step.kind == STEP_LOAD && address->steps.items[step_index - 1].member)
            source = address->steps.items[step_index - 1].member;
    if (trace->changes.has_unseen_stores || base->is_local ||
        (base->is_object && set_has(trace->changes.in_memory, base->variable)) ||
        (lvalue->type->qualifiers & (QUALIFIER_VOLATILE | QUALIFIER_ATOMIC)))
        return false;
    /* A store from another source can only reach the load where two bases overlap, and is checked as that. */
    return !may_be_reached_from(trace, source ? source : &any_source, lvalue) &&
           !may_be_reached_from(trace, &unknown_source, lvalue);
}
