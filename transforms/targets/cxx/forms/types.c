/* Replaces every type by the C++ one that holds the same values in the same bytes.
 *
 *     enum e             its integer type, since C++ allows neither `e++` nor `e = 3`
 *     double (*)[n]      double *
 *     int f()            int f(...), which is called alike
 *     _Atomic int        int
 *
 * Members lose `const`, which would forbid assigning or declaring their struct, and records lose `volatile`
 * as members, which would forbid copying it. */
#include "ast/edit/build.h"
#include "ast/query.h"
#include "transforms/targets/cxx/support/lowering.h"
#include "transforms/targets/runtime/intrinsics.h"

typedef struct {
    Map types;   /* Type -> the lowered one; Tag of an enum -> its typedef */
    Map entered; /* tags and symbols */
} Types;

static Type *lowered(Lowering *lowering, Type *type);
static bool lower_expr(Expr **slot, void *context);

static bool is_first_visit(Lowering *lowering, void *entity)
{
    Types *types = lowering->state;
    if (map_get(&types->entered, entity))
        return false;
    map_put(&types->entered, entity, entity);
    return true;
}

bool cxx_same_type(const Type *a, const Type *b)
{
    if (a == b)
        return true;
    if (a->kind != b->kind || a->tag != b->tag || a->is_variadic != b->is_variadic ||
        a->parameters.count != b->parameters.count)
        return false;
    if (a->kind == TYPE_FOREIGN)
        return string_equal(a->name, b->name) && a->template_arguments.items == b->template_arguments.items;
    if ((a->kind == TYPE_ARRAY || a->kind == TYPE_VECTOR) && a->length != b->length)
        return false;
    list_each (parameter, a->parameters)
        if (!cxx_same_type(parameter, b->parameters.items[parameter_index]))
            return false;
    return !a->base || (cxx_same_type(a->base, b->base) &&
                        (a->kind == TYPE_ARRAY || type_qualifiers(a->base) == type_qualifiers(b->base)));
}

static Type *integer_of_enum(const Tag *tag)
{
    return tag->integer_type ? tag->integer_type : type_basic(TYPE_UNSIGNED_INT);
}

static void lower_symbol(Lowering *lowering, Symbol *symbol)
{
    if (!symbol->type || symbol->kind == SYMBOL_ENUMERATOR || !is_first_visit(lowering, symbol))
        return;
    Type *type = symbol->type;
    if (symbol->kind == SYMBOL_TYPEDEF && type->kind == TYPE_ENUM) {
        type = type_qualified(integer_of_enum(type->tag), type->qualifiers);
    } else if (type->typedef_name == symbol || (symbol->kind == SYMBOL_FUNCTION && type->typedef_name)) {
        type = type_copy(type);
        type->typedef_name = NULL;
    }
    if (symbol->kind == SYMBOL_VARIABLE && (type->qualifiers & QUALIFIER_ATOMIC) && type_is_record(type))
        symbol->alignment = type_alignment(type);
    bool lacks_value = symbol->is_defined || symbol->linkage == LINKAGE_NONE;
    if (symbol->kind == SYMBOL_VARIABLE && !symbol->is_parameter && !symbol->initializer && lacks_value)
        type = type_without(type, QUALIFIER_CONST);
    symbol->type = lowered(lowering, type);
    list_each (parameter, symbol->parameters)
        lower_symbol(lowering, parameter);
    list_each (parameter, symbol->template_parameters)
        lower_symbol(lowering, parameter);
}

/* ---- Tags */

bool holds_complex(Lowering *lowering, const Type *type)
{
    while (type->kind == TYPE_ARRAY)
        type = type->base;
    if (!type_is_record(type) || map_get(&lowering->without_complex, type->tag))
        return type->kind == TYPE_COMPLEX;
    list_each (member, type->tag->members)
        if (holds_complex(lowering, member->type))
            return true;
    map_put(&lowering->without_complex, type->tag, type->tag);
    return false;
}

/* In device code, nvcc does not place a member by the alignment that a typedef has lowered, nor let
 * #pragma pack limit what a member asks for. */
static void spell_out_lowered_alignment(const Tag *tag, Member *member)
{
    if (!type_is_underaligned(member->type) && !(tag->pack && member->alignment > tag->pack))
        return;
    if (!has_attribute(tag->attributes, "packed") && !has_attribute(member->attributes, "packed")) {
        list_add(&member->attributes, (Attribute){.name = "packed"});
        if (member->alignment < type_alignment(member->type))
            member->alignment = type_alignment(member->type);
    }
    if (tag->pack && member->alignment > tag->pack)
        member->alignment = tag->pack;
}

static void lower_member(Lowering *lowering, Tag *tag, Member *member)
{
    Type *type = member->type;
    if (!member->name && !member->is_bit_field)
        member->name = string_format("unnamed_%d", list_index(tag->members, member));
    if (leaves_c(lowering)) {
        member->type = lowered(lowering, type);
        return;
    }
    if ((type->qualifiers & QUALIFIER_ATOMIC) &&
        type_alignment(type) > type_alignment(type_unqualified(type)))
        member->alignment = type_alignment(type);
    if (!member->is_bit_field && !holds_complex(lowering, type))
        spell_out_lowered_alignment(tag, member);
    type = type_without(type, type_is_record(type_element(type)) ? QUALIFIER_CONST | QUALIFIER_VOLATILE
                                                                 : QUALIFIER_CONST);
    if (type->kind == TYPE_ARRAY && type->length == LENGTH_UNKNOWN)
        type = type_array_of(type->base, 0);
    member->type = lowered(lowering, type);
}

/* g++ does not pack a member that has constructors, but it obeys the pragma. */
static void pack_by_pragma(Lowering *lowering, Tag *tag, const Member *member)
{
    if (has_attribute(member->attributes, "packed"))
        error_at(lowering->unit->diagnostics, member->location,
                 "a packed member with a complex type is not supported; pack the whole struct");
    if (has_attribute(tag->attributes, "packed"))
        tag->pack = 1;
    tag->attributes = attributes_without(tag->attributes, "packed");
}

static void lower_enumerators(Tag *tag)
{
    Type *type = type_basic(TYPE_INT);
    list_each (enumerator, tag->enumerators)
        if (enumerator->value != (int)enumerator->value ||
            (enumerator->value < 0 && type_is_unsigned(tag->integer_type)))
            type = tag->integer_type;
    list_each (enumerator, tag->enumerators)
        enumerator->type = type;
}

static void lower_tag(Lowering *lowering, Tag *tag)
{
    if (!is_first_visit(lowering, tag))
        return;
    lower_enumerators(tag);
    bool has_storage = tag->kind == TYPE_ENUM || !tag->is_complete || tag->size > 0;
    list_each (member, tag->members) {
        lower_member(lowering, tag, member);
        has_storage |= !member->is_bit_field;
        if (!leaves_c(lowering) && (tag->attributes.count || member->attributes.count) &&
            holds_complex(lowering, member->type))
            pack_by_pragma(lowering, tag, member);
    }
    /* Without a member, it would have a size of 1. One of a number's type would change the registers that a
     * struct around it is passed in. */
    if (!has_storage && !leaves_c(lowering)) {
        Member *member = NEW(Member);
        member->name = "nothing";
        member->type = type_array_of(type_foreign("acc2cuda::Nothing", NO_EXPRS), 0);
        list_add(&tag->members, member);
    }
}

/* ---- Types */

/* `enum colour` becomes the typedef enum_colour. */
static Symbol *typedef_for_enum(Lowering *lowering, Tag *tag)
{
    Types *types = lowering->state;
    Symbol *name = map_get(&types->types, tag);
    if (!name && tag->name) {
        name = symbol_variable(string_format("enum_%s", tag->name), type_basic(integer_of_enum(tag)->kind));
        name->kind = SYMBOL_TYPEDEF;
        name->location = is_in_system_header(tag->location) ? tag->location : (Location){0};
        map_put(&types->types, tag, name);
        add_to_file_scope(lowering, stmt_define(name, NULL));
    }
    return name;
}

static bool still_names(Lowering *lowering, Symbol *name, const Type *type)
{
    bool is_declared = name->is_generated || typedef_is_standard(name) || map_get(&lowering->homes, name);
    if (!is_declared || (!name->is_generated && type_is_variably_modified(name->type)))
        return false;
    lower_symbol(lowering, name);
    unsigned own = type_qualifiers(name->type);
    return cxx_same_type(name->type, type) &&
           (type->kind == TYPE_ARRAY ? own == type_qualifiers(type) : (own & type->qualifiers) == own);
}

static void lower_function_type(Lowering *lowering, Type *function)
{
    TypeList parameters = {0};
    if (function->has_prototype)
        list_each (parameter, function->parameters)
            list_add(&parameters, lowered(lowering, type_unqualified(parameter)));
    function->parameters = parameters;
    if (leaves_c(lowering))
        return;
    function->is_variadic |= !function->has_prototype;
    Type *result = function->base;
    if (result->kind == TYPE_COMPLEX && result->base->kind == TYPE_LONG_DOUBLE)
        function->base = type_foreign("acc2cuda::native_complex", NO_EXPRS);
    else if (result->kind != TYPE_FOREIGN)
        function->base = type_unqualified(result);
}

static Type *lowered(Lowering *lowering, Type *type)
{
    if (!type || (!type->base && !type->tag && !type->typedef_name && !type->template_arguments.count &&
                  !type->intrinsic && !(type->qualifiers & QUALIFIER_ATOMIC)))
        return type;
    Types *types = lowering->state;
    Type *result = map_get(&types->types, type);
    if (result)
        return result;
    result = type_copy(type);
    if (!leaves_c(lowering))
        result->qualifiers &=
            ~(type->kind == TYPE_COMPLEX ? QUALIFIER_ATOMIC | QUALIFIER_VOLATILE : QUALIFIER_ATOMIC);
    while (result->base && type_has_variable_size(result->base))
        result->base = result->base->base;
    result->base = lowered(lowering, result->base);
    if (type->kind == TYPE_FUNCTION)
        lower_function_type(lowering, result);
    if (type->intrinsic)
        result->name = intrinsic_name(lowering->unit, type->intrinsic);
    if (type->kind == TYPE_COMPLEX && !leaves_c(lowering)) {
        unit_include(lowering->unit, "acc2cuda/complex.cuh");
        result->name = "acc2cuda::complex";
    }
    if (type->kind == TYPE_ENUM) {
        result->kind = integer_of_enum(type->tag)->kind;
        result->tag = NULL;
    }
    list_each (argument, type->template_arguments)
        walk_expr(&argument, &(Visitor){.expr = lower_expr, .context = lowering});
    if (result->typedef_name && !still_names(lowering, result->typedef_name, result))
        result->typedef_name = NULL;
    if (type->kind == TYPE_ENUM && !result->typedef_name)
        result->typedef_name = typedef_for_enum(lowering, type->tag);
    map_put(&types->types, type, result);
    map_put(&types->types, result, result);
    return result;
}

/* ---- The tree */

static void lower_initializer(Lowering *lowering, Initializer *initializer)
{
    if (!initializer)
        return;
    initializer->type = lowered(lowering, initializer->type);
    list_each (entry, initializer->entries)
        lower_initializer(lowering, entry.value);
}

static bool lower_expr(Expr **slot, void *context)
{
    Lowering *lowering = context;
    Expr *expr = *slot;
    /* As a template argument, such an array stands for its elements too. */
    while (expr->kind == EXPR_TYPE && type_has_variable_size(expr->type))
        expr->type = expr->type->base;
    expr->type = lowered(lowering, expr->type);
    expr->operand_type = lowered(lowering, expr->operand_type);
    lower_initializer(lowering, expr->initializer);
    if (expr->kind == EXPR_NAME || expr->kind == EXPR_LAMBDA)
        lower_symbol(lowering, expr->symbol);
    return true;
}

static bool lower_stmt(Stmt **slot, void *context)
{
    Stmt *stmt = *slot;
    if (stmt->kind == STMT_TAG)
        lower_tag(context, stmt->tag);
    if (stmt->kind == STMT_DECLARATION) {
        lower_symbol(context, stmt->symbol);
        lower_initializer(context, stmt->symbol->initializer);
    }
    return true;
}

void lower_types(Lowering *lowering)
{
    Types types = {0};
    rewrite_unit(lowering, (Visitor){.stmt = lower_stmt, .expr = lower_expr}, &types);
}
