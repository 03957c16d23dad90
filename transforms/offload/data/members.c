/* Members that a region leaves unchanged are read once, by the host, and reach its kernels as plain values:
 *
 *     g->v[i] = g->c * g->u[i];    ->    double *v = g->v, *u = g->u, c = g->c;  ...  v[i] = c * u[i];
 *
 * so that the launcher knows the loops' bounds and the schedules see ordinary arrays. The values are the
 * device's where the struct is present. The runtime keeps those at hand as long as no kernel is given the
 * struct's address, so it is all of a struct's uses or none. */
#include "transforms/offload/data/members.h"

#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/edit/rewrite.h"
#include "transforms/analysis/memory/changes.h"
#include "transforms/analysis/memory/types.h"
#include "transforms/analysis/syntax/lvalues.h"
#include "transforms/offload/data/struct_parts.h"
#include "transforms/offload/data/variables.h"

static bool is_on_path(const Expr *lvalue, const Expr *member)
{
    if (lvalue->kind == EXPR_UNARY && (lvalue->op == OP_REAL || lvalue->op == OP_IMAGINARY))
        lvalue = lvalue->left;
    for (; member->kind == EXPR_MEMBER; member = member->left)
        if (lvalue->kind == EXPR_MEMBER && lvalue->member == member->member)
            return true;
    return false;
}

static bool holds_tag(Type *type, const Tag *tag)
{
    type = type_element(type);
    if (type_is_record(type))
        list_each (member, type->tag->members)
            if (type->tag == tag || holds_tag(member->type, tag))
                return true;
    return false;
}

/* Whether the store reaches the member if both lie in the same object. */
static bool store_may_cover(const Exposures *exposures, const Expr *store, const Expr *member)
{
    return is_on_path(store, member) || holds_tag(store->type, member->left->type->tag) ||
           ((member_has_alias(exposures, member) || lvalue_is_in_union(store)) &&
            lvalues_may_alias(store, member));
}

static bool may_be_pointed_to(const Exposures *exposures, const Symbol *variable)
{
    return variable_has_alias(exposures, variable) || variable_may_have_foreign_alias(exposures, variable) ||
           variable->offload;
}

/* Whether the store may lie in the struct that `root` is or points to. */
static bool may_share_object(const ComputeRegion *region, const Expr *store, const Symbol *root)
{
    const Exposures *exposures = region->function->facts->exposures;
    const Symbol *holder = lvalue_variable(store);
    if (root->type->kind != TYPE_POINTER)
        return holder ? holder == root : may_be_pointed_to(exposures, root);
    return !holder || may_be_pointed_to(exposures, holder);
}

static bool may_change(const ComputeRegion *region, const Changes *changes, const Symbol *root,
                       const Expr *member)
{
    list_each (store, changes->stores)
        if (may_share_object(region, store, root) &&
            store_may_cover(region->function->facts->exposures, store, member))
            return true;
    return false;
}

static void read_at_entry(ComputeRegion *region, Symbol *root, Expr *member, StmtList *out)
{
    Type *type = type_unqualified(member->type);
    Symbol *variable = symbol_variable(string_format("%s_%s", root->name, member->member->name), type);
    replace_expr(region->body, member, expr_name(variable));
    Expr *value =
        expr_intrinsic_call(INTRINSIC_CURRENT_VALUE, type, EXPRS(expr_name(region->handle), member));
    if (type->kind == TYPE_POINTER && type->base->kind != TYPE_FUNCTION) {
        variable->type = type_qualified(type, member->type->qualifiers & QUALIFIER_RESTRICT);
        map_put(&region->member_pointers, variable, expr_copy(member));
    }
    if (root->type->kind == TYPE_POINTER)
        value = expr_conditional(expr_name(root), value, expr_convert(expr_int(0), type));
    list_add(out, stmt_define(variable, value));
}

static bool can_read_by_member(const ComputeRegion *region, const Changes *changes, Symbol *root,
                               ExprList members)
{
    if (changes->has_unseen_stores || set_has(changes->variables, root))
        return false;
    list_each (member, members)
        if (!type_is_scalar(member->type) ||
            (member->type->qualifiers & (QUALIFIER_VOLATILE | QUALIFIER_ATOMIC)) ||
            may_change(region, changes, root, member))
            return false;
    return members.count > 0;
}

void choose_members_to_read(ComputeRegion *region)
{
    /* Under async, the values may not be there yet. */
    if (!unit_allows(region->unit, OPTIMISATION_MEMBERS) || directive_clause(region->directive, CLAUSE_ASYNC))
        return;
    const Exposures *exposures = region->function->facts->exposures;
    Changes changes = changes_of(region->body);
    SymbolList restricted = region_restricted_pointers(region);
    list_each (root, region->outer_variables) {
        ExprList members = region_members_used(region, root);
        if (!can_read_by_member(region, &changes, root, members))
            continue;
        list_add(&region->read_by_member, root);
        if (root->type->kind == TYPE_POINTER || variable_may_have_foreign_alias(exposures, root))
            list_each (member, members)
                if (pointer_may_store_to(&changes, member, restricted))
                    list_add(&region->unaliased, (Unaliased){member, false});
    }
}

void read_members_at_entry(ComputeRegion *region, StmtList *out)
{
    list_each (root, region->read_by_member) {
        ExprList members = region_members_used(region, root);
        list_each (member, members)
            read_at_entry(region, root, member, out);
        unit_report(region->unit, region->directive->location,
                    "the members of '%s' are read once, at the region's start", root->name);
    }
}
