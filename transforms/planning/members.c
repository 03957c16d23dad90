/* Members that a region leaves unchanged are read once, by the host, and reach its kernels as plain values:
 *
 *     g->v[i] = g->c * g->u[i];    ->    double *v = g->v, *u = g->u, c = g->c;  ...  v[i] = c * u[i];
 *
 * so that the launcher knows the loops' bounds and the schedules see ordinary arrays. The values are the
 * device's where the struct is present. The runtime keeps those at hand as long as no kernel is given the
 * struct's address, so it is all of a struct's uses or none. */
#include "transforms/planning/region.h"

#include "ast/build.h"
#include "ast/clone.h"
#include "ast/library.h"
#include "ast/query.h"
#include "ast/rewrite.h"
#include "ast/walk.h"
#include "transforms/analysis/effects.h"

static bool is_on_path(const Expr *lvalue, const Expr *member)
{
    for (; member->kind == EXPR_MEMBER; member = member->left)
        if (lvalue->kind == EXPR_MEMBER && lvalue->member == member->member)
            return true;
    return false;
}

/* A store that could reach the member, under any name. */
static bool may_change(Expr *expr, void *member)
{
    const Expr *target = expr_modified(expr);
    const Symbol *callee = expr_callee(expr);
    if (expr->kind == EXPR_CALL)
        return !callee ||
               (!library_is_pure(callee) && (!callee->body || effects_of_stmt(callee->body).writes_memory));
    return target &&
           (is_on_path(target, member) || (type_is_record(target->type) && !lvalue_variable(target)));
}

/* Makes a pointer of another type, through which an array's stores could reach the member. */
static bool exposes(Expr *expr, void *context)
{
    const Expr *member = context;
    if (expr->kind == EXPR_UNARY && expr->op == OP_ADDRESS)
        return expr->left->kind == EXPR_MEMBER && expr->left->member == member->member;
    if (expr->kind != EXPR_CAST || expr->type->kind != TYPE_POINTER ||
        expr->left->type->kind != TYPE_POINTER || !type_is_scalar(expr->type->base))
        return false;
    for (; member->kind == EXPR_MEMBER; member = member->left)
        if (member->left->type->tag == expr->left->type->base->tag)
            return true;
    return false;
}

static bool is_exposed(const Region *region, void *member)
{
    return stmt_any_expr(region->unit->root, exposes, member);
}

static void read_at_entry(Region *region, Symbol *root, Expr *member, StmtList *out)
{
    Type *type = type_unqualified(member->type);
    Symbol *variable = symbol_variable(string_format("%s_%s", root->name, member->member->name), type);
    replace_expr(region->body, member, expr_name(variable));
    Expr *value = expr_foreign_call("acc2cuda::value", type, EXPRS(expr_name(region->handle), member));
    if (type->kind == TYPE_POINTER && type->base->kind != TYPE_FUNCTION) {
        value =
            expr_foreign_call("acc2cuda::device_if_present", type, EXPRS(expr_name(region->handle), value));
        variable->type = type_qualified(type, member->type->qualifiers & QUALIFIER_RESTRICT);
        list_add(&region->device_pointers, variable);
    }
    if (root->type->kind == TYPE_POINTER)
        value = expr_conditional(expr_name(root), value, expr_convert(expr_int(0), type));
    list_add(out, stmt_define(variable, value));
}

static bool can_read_by_member(Region *region, Symbol *root)
{
    ExprList members = region_members_used(region, root);
    list_each (member, members)
        if (!type_is_scalar(member->type) ||
            (member->type->qualifiers & (QUALIFIER_VOLATILE | QUALIFIER_ATOMIC)) ||
            stmt_any_expr(region->body, may_change, member) ||
            region_recall(region, &region->function->facts->is_exposed, member->member, is_exposed, member))
            return false;
    return members.count > 0;
}

void choose_members_to_read(Region *region)
{
    /* Under async, the values may not be there yet. */
    if (!unit_allows(region->unit, OPTIMISATION_MEMBERS) || directive_clause(region->directive, CLAUSE_ASYNC))
        return;
    list_each (variable, region->outer_variables)
        if (can_read_by_member(region, variable))
            list_add(&region->read_by_member, variable);
}

void read_members_at_entry(Region *region, StmtList *out)
{
    list_each (root, region->read_by_member) {
        ExprList members = region_members_used(region, root);
        list_each (member, members)
            read_at_entry(region, root, member, out);
        unit_report(region->unit, region->directive->location,
                    "the members of '%s' are read once, at the region's start", root->name);
    }
}
