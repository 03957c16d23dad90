/* A struct whose members are mapped one by one, as in copyin(s.n, s.table), has no one address on the device.
 * Each member that the region uses is then found by its own:
 *
 *     s.table[i] = s.n++;    ->    int *s_n = &s.n; double *s_table = s.table;  ...  s_table[i] = (*s_n)++;
 */
#include "transforms/offload/data/struct_parts.h"

#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/edit/rewrite.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/memory/types.h"
#include "transforms/offload/data/actions.h"
#include "transforms/offload/data/variables.h"

static bool is_member_of(const Expr *expr, const Symbol *root)
{
    if (expr->kind != EXPR_MEMBER)
        return false;
    while (expr->kind == EXPR_MEMBER)
        expr = expr->left;
    bool is_dereferenced = expr->kind == EXPR_UNARY && expr->op == OP_DEREFERENCE;
    return expr_variable(is_dereferenced ? expr->left : expr) == root;
}

/* What lies within the struct, as s.n and s.table[0:n] do, and s.pointer[0:n] does not. */
static bool is_part_of(const Expr *variable, const Tag *tag)
{
    while (variable->kind == EXPR_SECTION && variable->left->type->kind == TYPE_ARRAY)
        variable = variable->left;
    for (; variable->kind == EXPR_MEMBER; variable = variable->left)
        if (variable->left->type->tag == tag)
            return true;
    return false;
}

static bool allocates_a_part(Stmt *stmt, void *tag)
{
    if (stmt->kind != STMT_DIRECTIVE)
        return false;
    list_each (clause, stmt->directive->clauses)
        if (clause_moves_data(clause->kind))
            list_each (argument, clause->arguments)
                if (is_part_of(argument, tag))
                    return true;
    return false;
}

static bool is_mapped_in_parts(const ComputeRegion *region, void *tag)
{
    return stmt_any(region->unit->root, allocates_a_part, tag);
}

typedef struct {
    Symbol *root;
    ExprList members;
    int uses;
} Parts;

static bool collect_part(Expr **slot, void *context)
{
    Parts *parts = context;
    /* Programs step from one member to the next, as in (&v.x)[axis], which needs them all in place. */
    const Expr *pointed_to = (*slot)->kind == EXPR_UNARY && (*slot)->op == OP_ADDRESS ? (*slot)->left : NULL;
    if (pointed_to && type_is_arithmetic(pointed_to->type) && is_member_of(pointed_to, parts->root))
        return false;
    if (!is_member_of(*slot, parts->root) || (*slot)->member->is_bit_field || !lvalue_is_aligned(*slot))
        return true;
    parts->uses++;
    list_each (member, parts->members)
        if (expr_equal(member, *slot))
            return false;
    list_add(&parts->members, expr_copy(*slot));
    return false;
}

ExprList region_members_used(const ComputeRegion *region, Symbol *root)
{
    const Clause *clause = region_clause_for(region, root);
    if (!type_is_record(root->type->kind == TYPE_POINTER ? root->type->base : root->type) ||
        (clause && clause->kind == CLAUSE_DEVICEPTR))
        return NO_EXPRS;
    Parts parts = {.root = root};
    Stmt *body = region->body;
    walk_stmt(&body, &(Visitor){.expr = collect_part, .context = &parts});
    return parts.uses == stmt_mention_count(body, root) ? parts.members : NO_EXPRS;
}

static void address_member(ComputeRegion *region, const Symbol *root, Expr *member, StmtList *definitions)
{
    const char *name =
        string_format("%s_%s", root->name, member->member->name ? member->member->name : "member");
    Symbol *stand_in = symbol_variable(name, member->type);
    replace_expr(region->body, member, expr_name(stand_in));
    Effects effects = effects_of_stmt(region->body);
    bool is_changed = list_has(effects.written, stand_in) || list_has(effects.escaping, stand_in);
    add_implicit_action(region, is_changed ? DATA_COPY : DATA_COPYIN, 0, member);
    if (member->type->kind == TYPE_POINTER)
        add_implicit_action(region, DATA_ATTACH, 0, member);

    Symbol *address = symbol_variable(name, type_reference_to(member->type));
    replace_by_reference(region->body, stand_in, address);
    map_put(&region->mapped_addresses, address, expr_copy(member));
    list_add(definitions, stmt_define(address, expr_reference_to(expr_copy(member))));
}

void address_members_separately(ComputeRegion *region, StmtList *definitions)
{
    list_each (root, region->outer_variables) {
        ExprList members = region_members_used(region, root);
        if (!members.count || list_has(region->read_by_member, root) || list_has(region->read_whole, root))
            continue;
        Tag *tag = (root->type->kind == TYPE_POINTER ? root->type->base : root->type)->tag;
        bool is_needed =
            region_recall(region, &region->function->facts->is_mapped_in_parts, tag, is_mapped_in_parts, tag);
        list_each (member, members)
            is_needed =
                is_needed && type_is_complete(member->type); /* only a clause knows a flexible array's size */
        for (int i = 0; is_needed && i < members.count; i++)
            address_member(region, root, members.items[i], definitions);
    }
}
