/* Keeps accesses apart: by their types, by the nest's bounds, or by the allocations that they lie in. */
#include "transforms/schedules/band/aliasing.h"

#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/types.h"
#include "transforms/analysis/syntax/lvalues.h"
#include "transforms/analysis/values/conditions.h"

Symbol *access_pointer_parameter(const Band *band, const Access *access)
{
    Symbol *variable = access->variable;
    bool is_direct = variable && !access->is_through_table && variable->type->kind == TYPE_POINTER;
    return is_direct && list_has(band->kernel->parameters, variable) ? variable : NULL;
}

/* The loads of a table's rows, and of a base such as s->data, are not listed as accesses of their own. */
static bool may_redirect(const Access *store, const Access *other)
{
    return store->is_write && type_holds_pointer(store->type) &&
           (other->is_through_table || !other->variable);
}

static Expr *pair_apart(const Band *band, const Access *a, const Access *b)
{
    if (may_redirect(a, b) || may_redirect(b, a))
        return NULL;
    if ((!a->is_write && !b->is_write) || !lvalues_may_alias(a->expr, b->expr))
        return expr_int(1);
    if (!a->base || !b->base || a->base == b->base)
        return NULL;
    Symbol *one = access_pointer_parameter(band, a);
    Symbol *other = access_pointer_parameter(band, b);
    if (one && other && (one->type->qualifiers & other->type->qualifiers & QUALIFIER_RESTRICT))
        return expr_int(1);
    return expr_copy(band->disjoint);
}

Expr *accesses_apart(const Band *band, AccessList some, AccessList others)
{
    Expr *all = NULL;
    list_each (one, some) {
        list_each (other, others) {
            Expr *apart = pair_apart(band, one, other);
            if (!apart)
                return NULL;
            all = condition_and(all, apart);
        }
    }
    return all ? all : expr_int(1);
}

static bool is_same_expr(Expr *expr, void *other)
{
    return expr == other;
}

bool access_is_in(const Access *access, Stmt *stmt)
{
    return stmt_any_expr(stmt, is_same_expr, access->expr);
}
