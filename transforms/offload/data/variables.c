/* How a region's variables relate to the host's. */
#include "transforms/offload/data/variables.h"

#include "ast/edit/build.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/flow/lasting.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/program/program.h"

bool clause_moves_data(ClauseKind kind)
{
    return kind == CLAUSE_COPY || kind == CLAUSE_COPYIN || kind == CLAUSE_COPYOUT || kind == CLAUSE_CREATE ||
           kind == CLAUSE_NO_CREATE || kind == CLAUSE_PRESENT || kind == CLAUSE_DEVICE_RESIDENT ||
           kind == CLAUSE_LINK;
}

static const Clause *clause_for(const Directive *directive, const Symbol *variable)
{
    list_each (clause, directive->clauses) {
        if (!clause_moves_data(clause->kind) && clause->kind != CLAUSE_DEVICEPTR &&
            clause->kind != CLAUSE_PRIVATE && clause->kind != CLAUSE_FIRSTPRIVATE)
            continue;
        list_each (argument, clause->arguments)
            if (clause_variable_root(argument) == variable)
                return clause;
    }
    return NULL;
}

const Clause *region_clause_for(const ComputeRegion *region, const Symbol *variable)
{
    for (int i = region->visible.count - 1; i >= 0; i--) {
        const Clause *clause = clause_for(region->visible.items[i], variable);
        if (clause)
            return clause;
    }
    return variable->offload ? clause_for(variable->offload, variable) : NULL;
}

static bool is_named_by_data_clause(Stmt *stmt, void *variable)
{
    const Clause *clause = stmt->directive ? clause_for(stmt->directive, variable) : NULL;
    return clause && clause_moves_data(clause->kind);
}

static bool allocates_pointer_itself(const Clause *clause, const Symbol *pointer)
{
    if (clause && clause_moves_data(clause->kind) && clause->kind != CLAUSE_PRESENT &&
        clause->kind != CLAUSE_NO_CREATE)
        list_each (argument, clause->arguments)
            if (argument->kind == EXPR_NAME && argument->symbol == pointer)
                return true;
    return false;
}

static bool assigns(Stmt *code, const Symbol *pointer)
{
    Effects effects = effects_of_stmt(code);
    return list_has(effects.written, pointer) || list_has(effects.escaping, pointer);
}

typedef struct {
    Symbol *pointer;
    bool has_clause; /* the function at hand names it in one */
    bool is_assigned, is_left_to_device, is_swapped_by_host;
} Assignments;

static bool note_assigning_region(Stmt **slot, void *context)
{
    Assignments *found = context;
    Stmt *stmt = *slot;
    if (stmt_is_compute_region(stmt) && assigns(stmt->body, found->pointer)) {
        found->is_assigned = true;
        found->is_left_to_device |= stmt->directive->kind != DIRECTIVE_KERNELS || !found->has_clause;
    }
    return !stmt_is_compute_region(stmt);
}

static bool note_host_swap(Expr **slot, void *context)
{
    Assignments *found = context;
    const Expr *expr = *slot;
    const Symbol *source = expr->kind == EXPR_ASSIGN ? expr_variable(expr->right) : NULL;
    found->is_swapped_by_host |=
        source && source->type->kind == TYPE_POINTER && expr_variable(expr->left) == found->pointer;
    return true;
}

/* The host's value of a `declare` pointer serves if no routine uses the device's, and the host makes the
 * swaps: by itself, or on behalf of a `kernels` region that has a clause for the target. */
static bool is_assigned_on_device(const ComputeRegion *region, void *pointer)
{
    Assignments found = {.pointer = pointer};
    bool is_used_by_routine = false;
    list_each (stmt, region->unit->root->statements) {
        if (!stmt_is_function_definition(stmt) || stmt->symbol->space != SPACE_HOST)
            continue;
        Stmt *body = stmt->symbol->body;
        if (stmt->symbol->twin && stmt_mentions(body, pointer)) {
            found.is_assigned |= assigns(body, pointer);
            is_used_by_routine = true;
        }
        found.has_clause = stmt_any(body, is_named_by_data_clause, pointer);
        walk_stmt(&body,
                  &(Visitor){.stmt = note_assigning_region, .expr = note_host_swap, .context = &found});
    }
    return found.is_assigned &&
           (is_used_by_routine || (found.is_left_to_device && !found.is_swapped_by_host));
}

bool region_maps_pointer_itself(const ComputeRegion *region, const Symbol *pointer)
{
    const Clause *clause = region_clause_for(region, pointer);
    if (allocates_pointer_itself(clause, pointer) && list_has(region->function->written_by_regions, pointer))
        return true;
    return pointer->offload && clause && clause_moves_data(clause->kind) &&
           allocates_pointer_itself(clause_for(pointer->offload, pointer), pointer) &&
           region_recall(region, &region->function->facts->is_assigned_on_device, pointer,
                         is_assigned_on_device, (void *)pointer);
}

bool region_copies_scalar(const ComputeRegion *region, const Symbol *variable)
{
    if (!list_has(region->outer_variables, variable))
        return false;
    const Clause *clause = region_clause_for(region, variable);
    if (clause && (clause->kind == CLAUSE_PRIVATE || clause->kind == CLAUSE_FIRSTPRIVATE))
        return false;
    /* A clause on a pointer speaks of its target. */
    return (clause &&
            (variable->type->kind != TYPE_POINTER || region_maps_pointer_itself(region, variable))) ||
           region->directive->kind == DIRECTIVE_KERNELS || list_has(region->copied_back, variable);
}

bool region_scalar_may_be_present(const ComputeRegion *region, const Symbol *variable)
{
    if (variable->type->kind == TYPE_POINTER)
        return region_maps_pointer_itself(region, variable);
    if (type_is_const(variable->type) || !region_copies_scalar(region, variable) ||
        list_has(region->host_counters, variable))
        return false;
    return variable->storage != STORAGE_AUTOMATIC || list_has(region->function->mapped, variable) ||
           variable_exposure(region->function->facts->exposures, variable);
}

bool region_recall(const ComputeRegion *region, Map *facts, const void *key,
                   bool (*search)(const ComputeRegion *, void *), void *subject)
{
    static bool answers[] = {false, true};
    if (!map_get(facts, key))
        map_put(facts, key, &answers[search(region, subject)]);
    return *(const bool *)map_get(facts, key);
}

static bool is_read_by_a_call(const ComputeRegion *region, void *variable)
{
    /* The runtime reads `declare` data by itself. */
    return list_has(region->program->declared, variable) ||
           global_is_read_after_return(region->unit->root, variable);
}

static bool is_given_to_runtime(Expr *expr, void *variable)
{
    const Symbol *callee = expr->kind == EXPR_CALL ? expr_callee(expr) : NULL;
    return callee && !callee->body && string_starts_with(callee->name, "acc_") && expr->arguments.count > 0 &&
           expr->arguments.items[0]->type->kind == TYPE_POINTER &&
           expr_mentions(expr->arguments.items[0], variable);
}

static bool is_put_on_device(const ComputeRegion *region, void *context)
{
    Symbol *variable = context;
    Stmt *root = region->unit->root;
    return (variable->storage != STORAGE_AUTOMATIC && stmt_any(root, is_named_by_data_clause, variable)) ||
           (variable->type->kind != TYPE_POINTER && stmt_any_expr(root, is_given_to_runtime, variable));
}

bool region_file_puts_on_device(const ComputeRegion *region, Symbol *variable)
{
    return region_recall(region, &region->function->facts->is_put_on_device, variable, is_put_on_device,
                         variable);
}

/* An assignment on the host leaves that copy as it is, for other functions and the runtime to read. */
static bool device_copy_may_be_read(const ComputeRegion *region, Symbol *variable, bool outlives_call)
{
    const HostFunction *function = region->function;
    if ((outlives_call || variable_exposure(function->facts->exposures, variable)) &&
        region_file_puts_on_device(region, variable))
        return true;
    return list_has(function->mapped, variable) &&
           device_copy_is_read_after(function->symbol->body, region->construct, variable);
}

bool region_host_reads_after(const ComputeRegion *region, Symbol *variable, bool is_loop_index)
{
    const HostFunction *function = region->function;
    if (variable_has_alias(function->facts->exposures, variable))
        return true;
    /* Programs in an older style keep their counters at file scope; counters.c sees to other files. */
    bool outlives_call =
        variable->storage != STORAGE_AUTOMATIC &&
        ((variable->linkage == LINKAGE_EXTERNAL && !is_loop_index) ||
         region_recall(region, &function->facts->is_read_by_a_call, variable, is_read_by_a_call, variable));
    return liveness_after(function->liveness, region->construct, variable, outlives_call) ||
           device_copy_may_be_read(region, variable, outlives_call);
}

Expr *region_value_of(const ComputeRegion *region, Symbol *variable)
{
    if (!region_scalar_may_be_present(region, variable))
        return expr_name(variable);
    return expr_intrinsic_call(INTRINSIC_CURRENT_VALUE, type_unqualified(variable->type),
                               EXPRS(expr_name(region->handle), expr_name(variable)));
}

bool region_may_skip(const ComputeRegion *region, const Clause *clause)
{
    list_each (directive, region->visible)
        if (directive != region->directive && list_has(directive->clauses, clause))
            return directive_clause(directive, CLAUSE_IF) && clause->kind != CLAUSE_DEVICEPTR;
    return false;
}

SymbolList region_restricted_pointers(const ComputeRegion *region)
{
    SymbolList restricted = {0};
    list_each (variable, region->outer_variables)
        if (variable->type->kind == TYPE_POINTER && (variable->type->qualifiers & QUALIFIER_RESTRICT))
            list_add(&restricted, variable);
    return restricted;
}
