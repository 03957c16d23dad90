#include "transforms/offload/gangs/gang_data.h"

#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/syntax/loop_plans.h"
#include "transforms/offload/data/variables.h"

static bool cut_gang_loop(Stmt **slot, void *context)
{
    Outside *outside = context;
    if (list_has(outside->loops, *slot)) {
        *slot = stmt_new(STMT_EMPTY, (*slot)->location);
        return false;
    }
    outside->repeats_loops |=
        stmt_is_loop(*slot) && stmt_holds_parallel_loop((*slot)->body) && !stmt_is_parallel_loop(*slot);
    return true;
}

Outside outside_gang_loops(GangCode code)
{
    code.body = clone_stmt(code.body, NULL);
    Outside outside = {.code = code};
    GangLoopList loops = gang_loops_of(&code);
    list_each (shared, loops)
        if (shared.is_whole)
            list_add(&outside.loops, shared.loop);
    walk_stmt(&outside.code.body, &(Visitor){.stmt = cut_gang_loop, .context = &outside});
    return outside;
}

SymbolList variables_used(Stmt *stmt)
{
    Effects effects = effects_of_stmt(stmt);
    SymbolSet used = {0};
    set_add_all(&used, stmt_free_variables(stmt));
    set_add_all(&used, effects.read);
    set_add_all(&used, effects.written);
    set_add_all(&used, effects.escaping);
    return used.list;
}

SymbolList shared_variables(const ComputeRegion *region)
{
    SymbolList used = variables_used(region->body);
    SymbolList shared = {0};
    list_each (variable, used)
        if (list_has(region->outer_variables, variable)
                ? !type_is_arithmetic(variable->type) || region_copies_scalar(region, variable)
                : variable->storage != STORAGE_AUTOMATIC)
            list_add(&shared, variable);
    return shared;
}

/* Where the code reaches what a variable holds or leads to. */
typedef struct {
    Symbol *variable;
    StmtList users;  /* of the gang loops */
    bool is_written; /* by one of them */
    bool is_used_outside;
} Uses;
typedef LIST(Uses) UsesList;

/* `used` has the variables_used of each gang loop. */
static Uses uses_of(const Outside *outside, Stmt *whole, const SymbolList *used, Symbol *variable)
{
    SymbolList names = names_derived_from(whole, variable);
    Uses uses = {.variable = variable};
    list_each (loop, outside->loops) {
        list_each (name, names) {
            if (!list_has(used[loop_index], name))
                continue;
            list_add_once(&uses.users, loop);
            uses.is_written |= stmt_may_write_through(loop, name);
        }
    }
    uses.is_used_outside = list_has(variables_used(outside->code.body), variable) &&
                           stmt_may_access_through(outside->code.body, variable, whole);
    return uses;
}

/* If both lead to the same data: whether a gang loop may pass it to other code, or to its own next run. */
static bool passes_data(const Outside *outside, const Uses *writer, const Uses *reader)
{
    if (!writer->is_written)
        return false;
    list_each (loop, reader->users)
        if (outside->repeats_loops || writer->users.count > 1 || loop != writer->users.items[0])
            return true;
    return reader->is_used_outside;
}

static UsesList uses_of_each(SymbolList variables, const Outside *outside)
{
    Stmt *whole = stmt_block(STMTS(outside->code.body, stmt_block(outside->loops)));
    LIST(SymbolList) used = {0};
    list_each (loop, outside->loops)
        list_add(&used, variables_used(loop));
    UsesList all = {0};
    list_each (variable, variables)
        list_add(&all, uses_of(outside, whole, used.items, variable));
    return all;
}

const Symbol *passed_between_loops(SymbolList variables, const Outside *outside)
{
    UsesList all = uses_of_each(variables, outside);
    list_each (uses, all)
        if (passes_data(outside, &uses, &uses))
            return uses.variable;
    return NULL;
}

static bool leads_to_data(const Symbol *variable)
{
    return variable->type->kind == TYPE_POINTER || variable->type->kind == TYPE_ARRAY;
}

static bool may_point_into(const Symbol *pointer, const Symbol *record)
{
    return pointer->type->kind == TYPE_POINTER && !(pointer->type->qualifiers & QUALIFIER_RESTRICT) &&
           type_is_record(record->type);
}

static bool may_overlap(const Symbol *a, const Symbol *b)
{
    if (may_point_into(a, b) || may_point_into(b, a))
        return true;
    return leads_to_data(a) && leads_to_data(b) &&
           (a == b || ((a->type->kind == TYPE_POINTER || b->type->kind == TYPE_POINTER) &&
                       !((a->type->qualifiers | b->type->qualifiers) & QUALIFIER_RESTRICT)));
}

/* The pairs of `variables` through which it would, if they overlapped. */
static VariablePairList passed_if_overlapping(SymbolList variables, const Outside *outside)
{
    UsesList all = uses_of_each(variables, outside);
    VariablePairList pairs = {0};
    list_each (one, all)
        list_each (other, all)
            if (one_index < other_index && may_overlap(one.variable, other.variable) &&
                (passes_data(outside, &one, &other) || passes_data(outside, &other, &one)))
                list_add(&pairs, (VariablePair){one.variable, other.variable});
    return pairs;
}

/* The variables from which the call makes one of its routine's parameters; a global stands for itself. */
static SymbolList sources_of(const Expr *call, Symbol *variable)
{
    SymbolList parameters = expr_callee(call)->twin->parameters;
    list_each (argument, call->arguments)
        if (parameters.items[argument_index] == variable)
            return expr_free_variables(argument);
    SymbolList itself = {0};
    list_add(&itself, variable);
    return itself;
}

VariablePairList pairs_to_keep_apart(const ComputeRegion *region, const GangCode *code)
{
    if (!stmt_calls_gang_routine(region->body)) {
        Outside outside = outside_gang_loops(*code);
        return passed_if_overlapping(shared_variables(region), &outside);
    }
    VariablePairList pairs = {0};
    const Expr *call = stmt_unbraced(region->body)->value;
    const Symbol *twin = expr_callee(call)->twin;
    if (!twin || !twin->body || twin->parameters.count < call->arguments.count)
        return pairs;
    Outside outside = outside_gang_loops(routine_gang_code(twin));
    VariablePairList inner = passed_if_overlapping(variables_used(twin->body), &outside);
    list_each (pair, inner) {
        SymbolList ones = sources_of(call, pair.one), others = sources_of(call, pair.other);
        list_each (one, ones)
            list_each (other, others)
                if (may_overlap(one, other))
                    list_add(&pairs, (VariablePair){one, other});
    }
    return pairs;
}
