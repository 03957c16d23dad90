/* A scalar that a region can also reach through one of its pointers is memory like any other, and must not be
 * passed by value or made private:
 *
 *     p = &s;  ...  y[i] = s; *p = 5;    ->    double *s_address = &s;  ...  y[i] = *s_address; *p = 5;
 */
#include "transforms/planning/region.h"

#include "ast/build.h"
#include "ast/query.h"
#include "ast/rewrite.h"
#include "ast/walk.h"
#include "transforms/analysis/loop.h"
#include "transforms/planning/settle.h"

typedef struct {
    const Symbol *variable;
    int addresses;
} Addresses;

static bool is_address_of(const Expr *expr, const Symbol *variable)
{
    return expr->kind == EXPR_UNARY && expr->op == OP_ADDRESS && expr_variable(expr->left) == variable;
}

/* An address that is lent to a call is gone when that returns, though the callee may hold a region that names
 * the same global. */
static bool count_address(Expr *expr, void *context)
{
    Addresses *found = context;
    const Symbol *callee = expr_callee(expr);
    found->addresses += is_address_of(expr, found->variable);
    if (callee && (!callee->body || found->variable->storage == STORAGE_AUTOMATIC))
        list_each (argument, expr->arguments)
            found->addresses -= is_address_of(expr_unconverted(argument), found->variable);
    return false;
}

static bool has_address_kept(const Region *region, void *variable)
{
    Addresses found = {variable, 0};
    stmt_any_expr(found.variable->linkage == LINKAGE_NONE ? region->function->symbol->body
                                                          : region->unit->root,
                  count_address, &found);
    return found.addresses > 0;
}

static bool could_be_pointed_to(const Region *region, const Symbol *scalar)
{
    list_each (pointer, region->outer_variables)
        if (pointer->type->kind == TYPE_POINTER && !(pointer->type->qualifiers & QUALIFIER_RESTRICT) &&
            type_compatible(type_unqualified(pointer->type->base), type_unqualified(scalar->type)))
            return true;
    return false;
}

static bool is_given_copies(Stmt *stmt, void *variable)
{
    if (stmt->directive)
        list_each (clause, stmt->directive->clauses)
            list_each (argument, clause->arguments)
                if (clause->kind == CLAUSE_REDUCTION && expr_variable(argument) == variable)
                    return true;
    return stmt->plan && (loop_privatises(stmt, variable) || loop_reduces(stmt, variable));
}

SymbolList reach_aliased_scalars_by_address(Region *region, StmtList *before)
{
    SymbolList scalars = {0};
    list_each (variable, region->outer_variables)
        if (type_is_arithmetic(variable->type) && !type_is_const(variable->type) &&
            region_copies_scalar(region, variable) && could_be_pointed_to(region, variable) &&
            !stmt_any(region->construct, is_given_copies, variable) &&
            region_recall(region, &region->function->facts->has_address_kept, variable, has_address_kept,
                          variable))
            list_add(&scalars, variable);
    list_each (scalar, scalars) {
        Symbol *address =
            symbol_variable(string_format("%s_address", scalar->name), type_pointer_to(scalar->type));
        list_add(before, stmt_define(address, expr_unary(OP_ADDRESS, expr_name(scalar))));
        replace_by_reference(region->body, scalar, address);
        list_add(&region->mapped_addresses, address);
        list_add(&region->outer_variables, address);
    }
    return scalars;
}
