#include "transforms/multicore/second_names.h"

#include "ast/edit/build.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/changes.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/trace/summary.h"
#include "transforms/analysis/values/conditions.h"

static bool may_have_second_name(const CoreCode *code, const Symbol *variable)
{
    const Exposures *in_file = code->program->facts.exposures;
    return type_is_scalar(variable->type) && !type_is_const(variable->type) &&
           (variable_has_alias(in_file, variable) || variable_may_have_foreign_alias(in_file, variable) ||
            variable_has_alias(code->exposures, variable));
}

/* A pointer cannot leave its object, so where it starts tells. */
static Expr *starts_outside(const Base *base, Symbol *scalar)
{
    Type *address = type_basic(TYPE_UNSIGNED_LONG);
    Expr *distance = expr_binary(OP_SUBTRACT, expr_cast(base_pointer(base), address),
                                 expr_cast(expr_unary(OP_ADDRESS, expr_name(scalar)), address));
    return expr_binary(OP_GREATER_EQUAL, distance, expr_sizeof(scalar->type));
}

static bool require_apart(CoreLoop *core, const Base *base, Symbol *scalar, bool is_written)
{
    Expr *name = expr_name(scalar);
    bool may_reach = false;
    list_each (reference, base->references) {
        if (!(is_written || reference->access.is_write) || !access_may_reach(reference->access.expr, name))
            continue;
        if (address_last_row(&reference->address) > 0)
            return false;
        may_reach = true;
    }
    if (!may_reach || base->is_object || base->is_local)
        return true;
    /* A callee's static variable has no name here. */
    if (!base->expr || (scalar->linkage == LINKAGE_NONE && !stmt_mentions(core->loop, scalar)))
        return false;
    core->test = condition_and(core->test, starts_outside(base, scalar));
    return true;
}

const char *require_one_name(const CoreCode *code, CoreLoop *core, const Nest *nest)
{
    Effects effects = effects_of_stmt(core->loop);
    SymbolSet variables = {0};
    set_add_all(&variables, effects.read);
    set_add_all(&variables, effects.written);
    list_each (variable, variables.list) {
        /* One whose address the loop takes is memory already. */
        if (!may_have_second_name(code, variable) || list_has(effects.escaping, variable))
            continue;
        list_each (base, nest->summary->bases)
            if (!require_apart(core, base, variable, list_has(effects.written, variable)))
                return string_format("a pointer may lead to '%s'", variable->name);
    }
    return NULL;
}
