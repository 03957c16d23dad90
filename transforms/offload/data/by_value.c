/* Small data that a region only reads travels in its kernels' arguments, so that entering the region copies
 * nothing: integer constants as themselves, structs by value, and arrays wrapped in a struct. */
#include "transforms/offload/data/by_value.h"

#include "ast/edit/build.h"
#include "ast/edit/rewrite.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/syntax/lvalues.h"
#include "transforms/analysis/values/temporaries.h"
#include "transforms/offload/data/variables.h"
#include "transforms/program/program.h"

/* CUDA allows 4096 bytes of arguments. */
enum { LARGEST_VALUE = 1024, ALL_VALUES = 2048 };

void fold_named_constants(ComputeRegion *region)
{
    fold_constant_variables(&region->function->facts->constants, region->body);
}

/* Whether a store through some pointer could change it while the region runs. */
static bool may_have_another_name(const ComputeRegion *region, Symbol *variable)
{
    const Exposures *exposures = region->function->facts->exposures;
    return !type_is_const(variable->type) &&
           (variable_has_alias(exposures, variable) || variable_may_have_foreign_alias(exposures, variable));
}

void choose_values_to_pass(ComputeRegion *region)
{
    Effects effects = effects_of_stmt(region->body);
    bool is_async = directive_clause(region->directive, CLAUSE_ASYNC) != NULL;
    int64_t total = 0;
    list_each (variable, region->outer_variables) {
        Type *type = variable->type;
        if (type_is_scalar(type) || !type_is_complete(type) || type_has_variable_size(type) ||
            type_size(type) == 0 || type_size(type) > LARGEST_VALUE || total + type_size(type) > ALL_VALUES ||
            type_holds_pointer(type) || (type_qualifiers(type) & QUALIFIER_VOLATILE))
            continue;
        if (!list_has(effects.read, variable) || list_has(effects.written, variable) ||
            list_has(effects.escaping, variable) || list_has(region->read_by_member, variable) ||
            region_clause_for(region, variable) || directive_clause(region->directive, CLAUSE_DEFAULT) ||
            (is_async && !type_is_const(type)) ||
            (effects.writes_memory && may_have_another_name(region, variable)))
            continue;
        total += type_size(type);
        list_add(&region->read_whole, variable);
    }
}

static Type *wrapper_for(ComputeRegion *region, const Symbol *array)
{
    Member *member = NEW(Member);
    *member = (Member){.name = "values", .type = type_unqualified(array->type)};
    Stmt *definition = stmt_new(STMT_TAG, (Location){0});
    Tag *tag = definition->tag = NEW(Tag);
    *tag = (Tag){.kind = TYPE_STRUCT,
                 .name = string_format("%s_array", array->name),
                 .location = array->location,
                 .is_complete = true,

                 .size = type_size(array->type),
                 .alignment = type_alignment(array->type)};
    list_add(&tag->members, member);
    list_add(&region->types, definition);
    if (type_is_const(array->type))
        map_put(&region->program->constant_tables, tag, array->initializer);
    Type *type = NEW(Type);
    *type = (Type){.kind = TYPE_STRUCT, .tag = tag};
    return type;
}

void read_values_at_entry(ComputeRegion *region, StmtList *out)
{
    list_each (variable, region->read_whole) {
        bool is_array = variable->type->kind == TYPE_ARRAY;
        Symbol *copy = symbol_variable(variable->name, is_array ? wrapper_for(region, variable)
                                                                : type_unqualified(variable->type));
        Expr *object = expr_name(variable);
        Expr *use = expr_name(copy);
        if (is_array) {
            object =
                expr_unary(OP_DEREFERENCE,
                           expr_cast(object, type_pointer_to(type_qualified(copy->type, QUALIFIER_CONST))));
            use = expr_member(use, copy->type->tag->members.items[0]);
        }
        replace_expr(region->body, expr_name(variable), use);
        list_add(out, stmt_define(copy, expr_intrinsic_call(INTRINSIC_CURRENT_VALUE, copy->type,
                                                            EXPRS(expr_name(region->handle), object))));
        list_add(&region->small_records, copy);
        unit_report(region->unit, region->directive->location,
                    "'%s' is small and only read, so kernels take it by value", variable->name);
    }
}
