/* The host works out a region's inferred bounds, but from values that kernels may have changed. */
#include "transforms/offload/data/current_bounds.h"

#include "transforms/directives/sections.h"
#include "transforms/offload/data/variables.h"

static bool may_be_present(Expr *value, void *context)
{
    const ComputeRegion *region = context;
    if (value->kind == EXPR_NAME)
        return region_scalar_may_be_present(region, value->symbol);
    const Symbol *root = clause_variable_root(value);
    const Clause *clause = root ? region_clause_for(region, root) : NULL;
    bool is_uploaded =
        clause && (clause->modifiers & MODIFIER_ALWAYS_IN) && list_has(region->directive->clauses, clause);
    return !is_uploaded && !(clause && clause->kind == CLAUSE_FIRSTPRIVATE);
}

void use_current_bounds(const ComputeRegion *region, Symbol *pointer, Expr **section)
{
    read_current_bounds(section, region->handle, pointer, may_be_present, (void *)region);
}

void use_current_bounds_in_clauses(const ComputeRegion *region)
{
    list_each (action, region->clauses)
        if (action->variable->kind == EXPR_SECTION && action->variable->is_implicit)
            use_current_bounds(region, clause_variable_root(action->variable), &action->variable);
}
