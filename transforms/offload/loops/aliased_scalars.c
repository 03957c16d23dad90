/* A scalar that offloaded code can also reach through a pointer is memory like any other, and must not be
 * passed by value, made private or taken for a constant. One that a region shares with the host goes by its
 * address; any other shows in each loop that its address is taken:
 *
 *     p = &s;  ...  y[i] = s; *p = 5;    ->    double *s_address = &s;  ...  y[i] = *s_address; *p = 5;
 *                                        ->                             ...  y[i] = *&s; *p = 5;
 */
#include "transforms/offload/loops/aliased_scalars.h"

#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/edit/rewrite.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/flow/scalars.h"
#include "transforms/analysis/memory/changes.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/memory/types.h"
#include "transforms/analysis/syntax/loop_plans.h"
#include "transforms/analysis/syntax/lvalues.h"
#include "transforms/offload/data/variables.h"
#include "transforms/offload/loops/privates.h"

/* One of its two names may be stored to while the other is used. */
static bool names_may_interfere(const Changes *changes, Symbol *scalar, SymbolList restricted)
{
    Expr *name = expr_name(scalar);
    return pointer_may_store_to(changes, name, restricted) ||
           (set_has(changes->variables, scalar) && pointer_may_load_from(changes, name, restricted));
}

static bool is_in_reduction_clause(const Stmt *stmt, const Symbol *variable)
{
    if (stmt->directive)
        list_each (clause, stmt->directive->clauses)
            list_each (argument, clause->arguments)
                if (clause->kind == CLAUSE_REDUCTION && expr_variable(argument) == variable)
                    return true;
    return false;
}

static bool is_reduced_by(Stmt *stmt, void *variable)
{
    return is_in_reduction_clause(stmt, variable) || (stmt->plan && loop_reduces(stmt, variable));
}

static bool is_given_copies(Stmt *stmt, void *variable)
{
    return is_reduced_by(stmt, variable) || (stmt->plan && loop_privatises(stmt, variable));
}

/* ---- Scalars that a region shares with the host */

typedef struct {
    Symbol *scalar, *stand_in;
} Shelter;

/* No pointer from outside leads to a loop's own copy, which therefore keeps its name. */
static bool shelter_private_copies(Stmt **slot, void *context)
{
    const Shelter *shelter = context;
    bool is_private = (*slot)->plan && loop_privatises(*slot, shelter->scalar);
    if (is_private)
        replace_variable(*slot, shelter->scalar, shelter->stand_in);
    return !is_private;
}

/* The gangs' copies stand for it throughout the region. */
static bool is_reduced_by_gangs(const ComputeRegion *region, Symbol *scalar)
{
    return is_in_reduction_clause(region->construct, scalar) ||
           (region->directive->kind == DIRECTIVE_PARALLEL && stmt_any(region->body, is_reduced_by, scalar));
}

static void reach_by_address(ComputeRegion *region, Symbol *scalar, StmtList *before)
{
    Symbol *address =
        symbol_variable(string_format("%s_address", scalar->name), type_pointer_to(scalar->type));
    list_add(before, stmt_define(address, expr_unary(OP_ADDRESS, expr_name(scalar))));
    Shelter shelter = {scalar, private_variable_like(scalar)};
    walk_stmt(&region->body, &(Visitor){.stmt = shelter_private_copies, .context = &shelter});
    replace_by_reference(region->body, scalar, address);
    replace_variable(region->body, shelter.stand_in, scalar);
    map_put(&region->mapped_addresses, address, expr_name(scalar));
    list_add(&region->outer_variables, address);
}

SymbolList reach_aliased_scalars_by_address(ComputeRegion *region, StmtList *before)
{
    const Exposures *exposures = region->function->facts->exposures;
    Changes changes = changes_of(region->body);
    SymbolList restricted = region_restricted_pointers(region);
    SymbolList scalars = {0};
    list_each (variable, region->outer_variables) {
        /* A routine of another file reaches a `declare` variable by its name. */
        bool is_aliased =
            variable_has_alias(exposures, variable) || (variable->offload && changes.has_unseen_stores);
        if ((!is_aliased && !variable_may_have_foreign_alias(exposures, variable)) ||
            !type_is_arithmetic(variable->type) || type_is_const(variable->type) ||
            !region_copies_scalar(region, variable) || !names_may_interfere(&changes, variable, restricted) ||
            is_reduced_by_gangs(region, variable))
            continue;
        if (is_aliased || !unit_allows(region->unit, OPTIMISATION_BY_VALUE))
            list_add(&scalars, variable);
        else
            list_add(&region->unaliased,
                     (Unaliased){expr_name(variable), set_has(changes.variables, variable)});
    }
    SymbolList copied = {0};
    list_each (scalar, scalars) {
        const Clause *clause = region_clause_for(region, scalar);
        if (!clause || clause->kind != CLAUSE_NO_CREATE)
            list_add(&copied, scalar);
        reach_by_address(region, scalar, before);
    }
    return copied;
}

/* ---- Scalars that live on the device */

static bool show_address(Expr **slot, void *scalar)
{
    Expr *use = *slot;
    if (use->kind == EXPR_UNARY && use->op == OP_ADDRESS && use->left->kind == EXPR_NAME)
        return false;
    if (use->kind != EXPR_NAME || use->symbol != scalar)
        return true;
    *slot = expr_new(EXPR_UNARY, use->type, use->location);
    (*slot)->op = OP_DEREFERENCE;
    (*slot)->left = expr_unary(OP_ADDRESS, use);
    return false;
}

static bool has_no_copies(Stmt **slot, void *scalar)
{
    return !is_given_copies(*slot, scalar);
}

static void show_address_throughout(Stmt **slot, Symbol *scalar)
{
    walk_stmt(slot, &(Visitor){.stmt = has_no_copies, .expr = show_address, .context = scalar});
}

static bool show_address_in_loop(Stmt **slot, void *context)
{
    Symbol *scalar = context;
    if (!stmt_is_loop(*slot))
        return true;
    Effects effects = effects_of_stmt(*slot);
    if (list_has(effects.escaping, scalar) ||
        (!list_has(effects.read, scalar) && !list_has(effects.written, scalar)))
        return true;
    Changes changes = changes_of(*slot);
    if (names_may_interfere(&changes, scalar, (SymbolList){0}))
        show_address_throughout(slot, scalar);
    return false;
}

static bool note_pointed_to(Expr *expr, void *context)
{
    SymbolSet *scalars = context;
    Symbol *variable =
        expr->kind == EXPR_UNARY && expr->op == OP_ADDRESS ? lvalue_variable(expr->left) : NULL;
    if (variable && type_is_scalar(variable->type))
        set_add(scalars, variable);
    return false;
}

void show_aliased_locals(Stmt *body)
{
    SymbolSet pointed_to = {0};
    stmt_any_expr(body, note_pointed_to, &pointed_to);
    if (!pointed_to.list.count)
        return;
    const Exposures *exposures = exposures_in(body);
    list_each (scalar, pointed_to.list)
        if (variable_exposure(exposures, scalar) & EXPOSURE_KEPT)
            walk_stmt(&body, &(Visitor){.stmt = show_address_in_loop, .context = scalar});
}

void show_aliased_globals(Symbol *routine, const Exposures *exposures)
{
    SymbolList variables = stmt_free_variables(routine->body);
    list_each (variable, variables)
        if (variable->offload && type_is_scalar(variable->type) && !type_is_const(variable->type) &&
            variable_has_alias(exposures, variable))
            show_address_throughout(&routine->body, variable);
}

bool record_is_aliased_in(Stmt *loop, Symbol *record, const Exposures *exposures)
{
    if (!variable_has_alias(exposures, record))
        return false;
    Changes changes = changes_of(loop);
    return pointer_may_reach(&changes, expr_name(record));
}

/* ---- What only the running program can tell */

static Stmt *require_apart(const ComputeRegion *region, Symbol *pointer, Symbol *root, ExprList values)
{
    bool is_pointer = root->type->kind == TYPE_POINTER;
    ExprList arguments = EXPRS(expr_name(region->handle), expr_string(pointer->name), expr_name(pointer),
                               expr_string(string_format("%s%s", is_pointer ? "*" : "", root->name)));
    list_each (value, values)
        list_add(&arguments, expr_copy(value));
    Stmt *call = stmt_intrinsic_call(INTRINSIC_REQUIRE_APART, arguments);
    return is_pointer ? stmt_if(expr_name(root), call, NULL) : call;
}

/* One test for each variable; the members of one are neighbours in the list. */
static void test_pointer(const ComputeRegion *region, Symbol *pointer, Type *target, StmtList *out)
{
    bool is_stored_through = stmt_may_write_through(region->body, pointer);
    ExprList values = {0};
    list_each (entry, region->unaliased) {
        Symbol *root = clause_variable_root(entry.value);
        if ((is_stored_through || entry.is_changed) && types_may_alias(target, entry.value->type))
            list_add(&values, entry.value);
        if (values.count && (entry_index == region->unaliased.count - 1 ||
                             clause_variable_root(region->unaliased.items[entry_index + 1].value) != root)) {
            list_add(out, require_apart(region, pointer, root, values));
            values = NO_EXPRS;
        }
    }
}

/* Tables and members hold pointers too, which the region finds only as it runs. */
static void test_found_pointers(const ComputeRegion *region, StmtList *out)
{
    if (!effects_of_stmt(region->body).finds_pointers)
        return;
    list_each (entry, region->unaliased)
        if (entry.value->kind == EXPR_NAME)
            list_add(out, stmt_intrinsic_call(INTRINSIC_REQUIRE_UNATTACHED,
                                              EXPRS(expr_name(region->handle),
                                                    expr_string(entry.value->symbol->name),
                                                    expr_unary(OP_ADDRESS, expr_copy(entry.value)),
                                                    expr_sizeof(entry.value->type))));
}

static Stmt *require_one_name(const ComputeRegion *region, Symbol *pointer, Symbol *other)
{
    return stmt_intrinsic_call(INTRINSIC_REQUIRE_ONE_NAME,
                               EXPRS(expr_name(region->handle), expr_string(pointer->name),
                                     expr_unary(OP_ADDRESS, expr_name(pointer)),
                                     expr_string(other ? other->name : ""),
                                     other ? expr_name(other) : expr_int(0)));
}

static bool may_point_to_pointer(const Symbol *other, const Symbol *pointer)
{
    Type *target = other->type->kind == TYPE_POINTER ? other->type->base : NULL;
    if (!target || other == pointer)
        return false;
    return target->kind == TYPE_VOID ||
           (target->kind == TYPE_POINTER &&
            (target->base->kind == TYPE_VOID || target->base->kind == pointer->type->base->kind));
}

/* The host translates a pointer for each kernel, and cannot keep it in step with a copy on the device. */
static void test_aliased_pointers(const ComputeRegion *region, StmtList *out)
{
    const Exposures *exposures = region->function->facts->exposures;
    Changes changes = changes_of(region->body);
    SymbolList variables = stmt_free_variables(region->body);
    list_each (pointer, region->outer_variables) {
        bool has_alias = variable_has_alias(exposures, pointer);
        if (pointer->type->kind != TYPE_POINTER || pointer->is_generated ||
            !(has_alias || variable_may_have_foreign_alias(exposures, pointer)) ||
            !region_copies_scalar(region, pointer) || region_maps_pointer_itself(region, pointer) ||
            !names_may_interfere(&changes, pointer, (SymbolList){0}))
            continue;
        list_each (other, variables)
            if (may_point_to_pointer(other, pointer) && scalar_is_read_first(region->body, other))
                list_add(out, require_one_name(region, pointer, other));
        if (has_alias && effects_of_stmt(region->body).finds_pointers)
            list_add(out, require_one_name(region, pointer, NULL));
    }
}

void test_foreign_aliases(const ComputeRegion *region, StmtList *out)
{
    if (region->directive->kind == DIRECTIVE_KERNELS)
        test_aliased_pointers(region, out);
    if (!region->unaliased.count)
        return;
    SymbolList variables = stmt_free_variables(region->body);
    list_each (pointer, variables) {
        Type *target = pointer->type->kind == TYPE_POINTER ? type_element(pointer->type->base) : NULL;
        if (target && (type_is_arithmetic(target) || target->kind == TYPE_VOID) &&
            !(pointer->type->qualifiers & QUALIFIER_RESTRICT) && !map_get(&region->mapped_addresses, pointer))
            test_pointer(region, pointer, target, out);
    }
    test_found_pointers(region, out);
}
