/* From declarators to types (C17 6.7.6), with a variable for the extent of each variable-length array. */
#include "parser/c/declarations.h"

#include "ast/inspect/spell.h"
#include "ast/query.h"
#include "parser/c/expressions.h"

#include <string.h>

Declarator *named_declarator(const Token *name)
{
    Declarator *declarator = NEW(Declarator);
    declarator->name = name;
    return declarator;
}

Declarator *derive(Declarator *declarator, Derivation derivation)
{
    list_add(&declarator->derivations, derivation);
    return declarator;
}

Derivation array_derivation(unsigned qualifiers, Expr *size, Location location)
{
    return (Derivation){.kind = TYPE_ARRAY, .location = location, .qualifiers = qualifiers, .size = size};
}

/* Sizes that are evaluated together and are surely equal share one variable. */
static Symbol *extent_for(Expr *size, const Declarator *declarator, SizeList *sizes)
{
    bool is_shareable = !has_side_effects(size);
    for (int i = sizes->count - 1; i >= 0 && is_shareable && !has_side_effects(sizes->items[i].value); i--)
        if (expr_equal(sizes->items[i].value, size))
            return sizes->items[i].extent;
    const char *owner = declarator->name ? declarator->name->text : "array";
    Symbol *extent =
        symbol_variable(string_format("%s_extent", size->kind == EXPR_NAME ? size->symbol->name : owner),
                        type_basic(TYPE_LONG));
    extent->location = size->location;
    list_add(sizes, (Size){extent, size});
    return extent;
}

static Type *derive_array(Parser *parser, Type *element, Derivation array, const Declarator *declarator,
                          SizeList *sizes)
{
    int64_t length = LENGTH_UNKNOWN;
    if (!type_is_complete(element))
        return fault(parser, array.location, "an array cannot hold the incomplete type '%s'",
                     type_spelling(element))
            ->type;
    if (element->alignment && type_size(element) % element->alignment != 0)
        return fault(parser, array.location,
                     "an array cannot hold '%s', whose size is no multiple of its alignment",
                     type_spelling(element))
            ->type;
    if (array.is_unspecified) {
        /* Only a prototype never needs the value. */
        Symbol *extent = symbol_variable("extent", type_basic(TYPE_LONG));
        list_add(sizes, (Size){extent, faulty_expr(array.location)});
        return type_variable_array_of(element, extent);
    }
    if (!array.size)
        return type_array_of(element, length);
    if (is_faulty(array.size))
        return array.size->type;
    if (!type_is_integer(array.size->type))
        return fault(parser, array.size->location, "the size of an array must be an integer, not '%s'",
                     type_spelling(array.size->type))
            ->type;
    if (!constant_integer(array.size, &length))
        return type_variable_array_of(element, extent_for(array.size, declarator, sizes));
    if (length < 0 && !type_is_unsigned(array.size->type))
        return fault(parser, array.size->location, "the size of an array cannot be negative")->type;
    int64_t bytes = 0;
    if (length < 0 || __builtin_mul_overflow(length, type_size(element), &bytes))
        return fault(parser, array.size->location, "this array is too large")->type;
    return type_array_of(element, length);
}

static Type *derive_function(Parser *parser, Type *result, Derivation function)
{
    if (result->kind == TYPE_ARRAY || result->kind == TYPE_FUNCTION)
        return fault(parser, function.location, "a function cannot return %s",
                     result->kind == TYPE_ARRAY ? "an array" : "a function")
            ->type;
    Type *type = type_function(type_unqualified(result), (TypeList){0});
    type->has_prototype = function.has_prototype ||
                          (parser->dialect.version > VERSION_C23_DRAFT && function.parameters.count == 0);
    type->is_variadic = function.is_variadic;
    if (function.has_prototype)
        list_each (parameter, function.parameters)
            list_add(&type->parameters, type_unqualified(parameter->type));
    return type;
}

/* Counts down for each part of the type as it would be written without typedefs. */
static void count_parts(const Type *type, int *allowance)
{
    for (; type && --*allowance >= 0; type = type->base)
        list_each (parameter, type->parameters)
            count_parts(parameter, allowance);
}

static bool is_too_intricate(Parser *parser, const Type *type)
{
    int allowance = MOST_TYPE_PARTS;
    count_parts(type, &allowance);
    return allowance < 0 || type_nesting(parser, type) > MOST_TYPE_NESTING;
}

Type *declared_type(Parser *parser, Specifiers *specifiers, const Declarator *declarator, Span span,
                    SizeList *sizes, AttributeList *attributes)
{
    *attributes = claim_attributes(parser, span);
    list_each (attribute, specifiers->attributes)
        list_add(attributes, attribute);
    Location location = (declarator->name ? declarator->name : specifiers->first)->location;
    Type *type = specifiers->type;
    if (!type)
        return fault(parser, location, "a type can be inferred only for a plain variable with an initializer")
            ->type;
    list_each (size, specifiers->sizes)
        list_add(sizes, size);
    specifiers->sizes.count = 0;

    bool is_too_deep = declarator->derivations.count > MOST_TYPE_NESTING;
    for (int i = declarator->derivations.count - 1; i >= 0 && type->kind != TYPE_ERROR && !is_too_deep; i--) {
        Derivation step = declarator->derivations.items[i];
        if (step.kind == TYPE_POINTER)
            type = type_qualified(type_pointer_to(type), step.qualifiers);
        else if (step.kind == TYPE_ARRAY)
            type = derive_array(parser, type, step, declarator, sizes);
        else
            type = derive_function(parser, type, step);
    }
    if (is_too_deep || is_too_intricate(parser, type))
        return fault(parser, location, "this type is beyond the limits of %d levels and %d parts",
                     MOST_TYPE_NESTING, MOST_TYPE_PARTS)
            ->type;
    return with_type_attributes(parser, type, *attributes, location);
}

static void refuse_unspecified(Parser *parser, SizeList sizes)
{
    list_each (size, sizes)
        if (is_faulty(size.value))
            fault(parser, size.value->location, "'[*]' can only stand in a prototype");
}

TypeName *check_type_name(Parser *parser, Specifiers *specifiers, const Declarator *declarator, Span span)
{
    TypeName *name = NEW(TypeName);
    AttributeList attributes = {0};
    if (specifiers->storage)
        fault(parser, span.first->location,
              "a storage class is not supported in a cast or a compound literal");
    name->type = declared_type(parser, specifiers, declarator, span, &name->sizes, &attributes);
    refuse_unspecified(parser, name->sizes);
    int alignment = requested_alignment(parser, attributes, specifiers->alignment);
    if (alignment) {
        name->type = type_copy(name->type);
        name->type->alignment = alignment;
    }
    return name;
}

void emit_sizes(Parser *parser, SizeList sizes)
{
    refuse_unspecified(parser, sizes);
    list_each (size, sizes) {
        Stmt *stmt = stmt_define(size.extent, converted(size.value, size.extent->type));
        stmt->location = stmt->end = size.extent->location;
        emit_declaration(parser, stmt);
    }
}

/* ---- Parameters */

void set_parameter_type(Symbol *parameter, Type *type, const Declarator *declarator)
{
    parameter->type = type->kind == TYPE_FUNCTION ? type_pointer_to(type) : type;
    if (type->kind == TYPE_ARRAY) {
        unsigned qualifiers =
            declarator->derivations.count > 0 ? declarator->derivations.items[0].qualifiers : 0;
        parameter->declared_array = type;
        parameter->type = type_qualified(type_pointer_to(type->base), qualifiers);
    }
}

static Symbol *new_parameter(const char *name, Location location)
{
    Symbol *parameter = NEW(Symbol);
    *parameter = (Symbol){.kind = SYMBOL_VARIABLE,
                          .name = name,
                          .location = location,
                          .is_parameter = true,
                          .is_defined = true};
    return parameter;
}

Symbol *old_parameter(const Token *name)
{
    return new_parameter(name->text, name->location);
}

Symbol *declare_parameter(Parser *parser, Specifiers *specifiers, const Declarator *declarator, Span span)
{
    const Token *name = declarator->name;
    Symbol *parameter = name ? old_parameter(name) : new_parameter("unnamed", specifiers->first->location);
    parameter->is_generated = !name;
    if (specifiers->storage & ~SPECIFIER_REGISTER)
        fault(parser, specifiers->first->location, "a parameter takes no storage class but 'register'");
    AttributeList attributes = {0};
    set_parameter_type(
        parameter, declared_type(parser, specifiers, declarator, span, &parser->scope->sizes, &attributes),
        declarator);
    add_attributes(&parameter->attributes, attributes);
    if (name)
        bind_new_name(parser, parameter);
    return parameter;
}

Derivation finish_parameters(Parser *parser, Derivation function, Scope *scope, Location location)
{
    function.location = location;
    function.scope = scope;
    function.has_prototype = true;
    const Symbol *first = function.parameters.items[0];
    if (function.parameters.count == 1 && first->type->kind == TYPE_VOID && first->is_generated &&
        !function.is_variadic)
        function.parameters.count = 0;
    list_each (parameter, function.parameters)
        if (parameter->type->kind == TYPE_VOID)
            parameter->type =
                fault(parser, parameter->location, "'void' must be the only parameter, and have no name")
                    ->type;
    return function;
}

Type *composite_type(Type *a, Type *b)
{
    if (a->kind != b->kind || !a->base)
        return a;
    Type *base = composite_type(a->base, b->base);
    bool b_knows_more =
        a->kind == TYPE_FUNCTION
            ? !a->has_prototype && b->has_prototype
            : a->length == LENGTH_UNKNOWN && (b->length != LENGTH_UNKNOWN || (b->extent && !a->extent));
    Type *fuller = b_knows_more ? b : a;
    if (base == fuller->base)
        return fuller;
    Type *composite = type_copy(fuller);
    composite->base = base;
    composite->typedef_name = NULL;
    return composite;
}
