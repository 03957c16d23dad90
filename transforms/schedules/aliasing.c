/* Keeps accesses apart: by their types, by the nest's bounds, or by the allocations that they lie in. */
#include "transforms/schedules/aliasing.h"

#include "ast/build.h"
#include "ast/clone.h"
#include "ast/constant.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/effects.h"

/* Of a type that no access of another such type can reach (C11 6.5p7). */
static bool is_plain_number(const Type *type)
{
    return type_is_floating(type) || (type_is_integer(type) && type_size(type) > 1);
}

static bool is_in_union(Expr *expr, void *unused)
{
    (void)unused;
    return expr->kind == EXPR_MEMBER && expr->left->type->kind == TYPE_UNION;
}

static bool are_different_members(const Expr *a, const Expr *b)
{
    return a->kind == EXPR_MEMBER && b->kind == EXPR_MEMBER && a->member != b->member &&
           a->left->type->tag == b->left->type->tag && !a->member->is_bit_field;
}

static bool has_strict_aliasing(const Unit *unit)
{
    list_each (flag, unit->options.preprocessor)
        if (string_equal(flag, "-fno-strict-aliasing"))
            return false;
    return true;
}

static bool types_tell_apart(const Band *band, const Access *a, const Access *b)
{
    if (!has_strict_aliasing(band->kernel->unit) || expr_any(a->expr, is_in_union, NULL) ||
        expr_any(b->expr, is_in_union, NULL))
        return false;
    if (are_different_members(a->expr, b->expr))
        return true;
    const Type *one = a->expr->type;
    const Type *other = b->expr->type;
    if (is_plain_number(one) && is_plain_number(other))
        return type_is_floating(one) != type_is_floating(other) || type_size(one) != type_size(other);
    return (is_plain_number(one) && other->kind == TYPE_POINTER) ||
           (is_plain_number(other) && one->kind == TYPE_POINTER);
}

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
    if ((!a->is_write && !b->is_write) || types_tell_apart(band, a, b))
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

static bool is_true(const Expr *condition)
{
    int64_t value = 0;
    return !condition || (constant_integer(condition, &value) && value != 0);
}

static bool implies(const Expr *whole, const Expr *part)
{
    bool is_conjunction = whole->kind == EXPR_BINARY && whole->op == OP_AND;
    return expr_equal(whole, part) ||
           (is_conjunction && (implies(whole->left, part) || implies(whole->right, part)));
}

Expr *condition_and(Expr *a, Expr *b)
{
    if (is_true(a))
        return is_true(b) ? NULL : b;
    return is_true(b) || implies(a, b) ? a : expr_binary(OP_AND, a, b);
}

Stmt *launch_if(Kernel *kernel, Expr *condition, Stmt *launch)
{
    if (is_true(condition))
        return launch;
    return stmt_if(expr_copy(condition), stmt_block(STMTS(launch)),
                   stmt_block(STMTS(kernel_fallback(kernel))));
}

const char *condition_remark(const Expr *condition)
{
    return is_true(condition) ? "" : " (behind a check at launch)";
}
