/* Keeps the attributes that change what a program does, and drops those that only steer warnings. */
#include <string.h>

#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/query.h"
#include "transforms/targets/cxx/support/lowering.h"

static const char for_functions[] =
    " noreturn noinline always_inline weak alias weakref ifunc section constructor "
    "destructor used visibility returns_twice const pure malloc noclone noipa "
    "optimize target ms_abi sysv_abi cold hot flatten no_instrument_function ";
static const char for_device_functions[] = " noinline always_inline ";
static const char for_variables[] = " weak alias weakref section used visibility cleanup tls_model common ";
static const char for_types[] = " packed aligned may_alias ms_struct gcc_struct ";
static const char for_members[] = " packed ";

static bool is_listed(const char *list, const char *name)
{
    return strstr(list, string_format(" %s ", name));
}

static AttributeList filtered(AttributeList attributes, const char *allowed)
{
    AttributeList kept = {0};
    list_each (attribute, attributes) {
        bool is_repeated = !attribute.arguments.count && has_attribute(kept, attribute.name);
        if (!is_listed(allowed, attribute.name) || is_repeated)
            continue;
        Attribute copy = {.name = attribute.name};
        int64_t value = 0;
        list_each (argument, attribute.arguments)
            if (!string_equal(attribute.name, "malloc"))
                list_add(&copy.arguments,
                         constant_integer(argument, &value) ? expr_int(value) : expr_unconverted(argument));
        list_add(&kept, copy);
    }
    return kept;
}

AttributeList attributes_without(AttributeList attributes, const char *name)
{
    AttributeList others = {0};
    list_each (attribute, attributes)
        if (!string_equal(attribute.name, name))
            list_add(&others, attribute);
    return others;
}

static void lower_symbol(Symbol *symbol)
{
    if (!symbol->is_defined)
        symbol->attributes = attributes_without(symbol->attributes, "visibility");
    /* C++ heeds it only on an inline function, and one of those may leave no symbol. */
    if (symbol->linkage == LINKAGE_EXTERNAL && !symbol->is_inline_only)
        symbol->attributes = attributes_without(symbol->attributes, "always_inline");
    symbol->is_inline |= has_attribute(symbol->attributes, "always_inline");
    if (symbol->kind == SYMBOL_TYPEDEF) {
        symbol->attributes = filtered(symbol->attributes, " may_alias ");
        symbol->alignment = symbol->type->alignment;
    } else if (symbol->kind == SYMBOL_VARIABLE) {
        symbol->attributes = filtered(symbol->attributes, symbol->space == SPACE_HOST ? for_variables : "");
    } else if (symbol->space != SPACE_HOST) {
        symbol->attributes = filtered(symbol->attributes, for_device_functions);
    } else {
        symbol->attributes = filtered(symbol->attributes, for_functions);
    }
}

static void lower_tag(Lowering *lowering, Tag *tag)
{
    if (has_attribute(tag->attributes, "scalar_storage_order"))
        error_at(lowering->unit->diagnostics, tag->location,
                 "the attribute 'scalar_storage_order' is not supported: C++ has no such thing");
    tag->attributes = filtered(tag->attributes, for_types);
    list_each (member, tag->members)
        member->attributes = filtered(member->attributes, for_members);
}

static bool lower_stmt(Stmt **slot, void *lowering)
{
    if ((*slot)->kind == STMT_DECLARATION)
        lower_symbol((*slot)->symbol);
    else if ((*slot)->kind == STMT_TAG)
        lower_tag(lowering, (*slot)->tag);
    return true;
}

void lower_attributes(Lowering *lowering)
{
    rewrite_unit(lowering, (Visitor){.stmt = lower_stmt}, NULL);
}
