/* The host works out a region's inferred bounds, but from values that kernels may have changed. */
#include "transforms/planning/current_bounds.h"

#include "transforms/directives/sections.h"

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
    list_each (clause, region->directive->clauses)
        list_each (argument, clause->arguments)
            if (argument->kind == EXPR_SECTION && argument->is_implicit)
                use_current_bounds(region, clause_variable_root(argument),
                                   &clause->arguments.items[argument_index]);
}
