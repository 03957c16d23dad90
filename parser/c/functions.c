/* Function definitions (C17 6.9.1), in the new style and the old. */
#include "parser/c/declarations.h"

#include "ast/inspect/spell.h"
#include "parser/c/expressions.h"
#include "parser/c/statements.h"
#include "parser/state/routines.h"

/* Something to hold the body of a definition that was refused, so that the body is still checked. */
static Symbol *stand_in(const Token *name)
{
    return symbol_function(name->text, SPACE_HOST, type_basic(TYPE_ERROR), (SymbolList){0}, NULL);
}

static void claim_definition(Parser *parser, Symbol *symbol, Stmt *stmt, unsigned storage, Location location)
{
    Entity *entity = entity_of(parser, symbol);
    if (entity->has_value && !entity->is_replaceable) {
        fault(parser, location, "'%s' is defined twice", symbol->name);
        note_at(parser->diagnostics, symbol->location, "the first definition is here");
    } else if (entity->definition) {
        entity->definition->is_definition = false;
    }
    /* A real definition may follow GNU's `extern inline` one. */
    bool is_gnu = parser->dialect.has_gnu_inline || find_attribute(symbol->attributes, "gnu_inline");
    entity->is_replaceable = is_gnu && (storage & SPECIFIER_INLINE) && (storage & SPECIFIER_EXTERN);
    if (is_gnu && !entity->is_replaceable)
        symbol->is_inline_only = false;
    entity->has_value = symbol->is_defined = stmt->is_definition = true;
    entity->definition = stmt;
    symbol->location = location;
}

static Declaration *declare_function(Parser *parser, Specifiers *specifiers, const Declarator *declarator,
                                     Span span)
{
    const Token *name = declarator->name;
    if (declarator->derivations.count == 0 || declarator->derivations.items[0].kind != TYPE_FUNCTION ||
        specifiers->last_declared) {
        Location after = span.last->location;
        fault(parser, after, "expected ';' after the declaration of '%s'", name->text);
        return NULL;
    }
    if (!at_file_scope(parser)) {
        fault(parser, name->location,
              "'%s' is a nested function, which is not supported; move it to file scope", name->text);
        bind_name(parser, NAMES_ORDINARY, name->text, symbol_variable(name->text, type_basic(TYPE_ERROR)));
        return NULL;
    }
    Declaration *declaration = declare(parser, specifiers, declarator, NULL, span);
    if (specifiers->storage & SPECIFIER_TYPEDEF)
        fault(parser, name->location, "a typedef cannot have a body");
    return declaration->symbol && declaration->symbol->kind == SYMBOL_FUNCTION ? declaration : NULL;
}

Scope *begin_function(Parser *parser, Specifiers *specifiers, const Declarator *declarator, Span span)
{
    const Declaration *declaration = declare_function(parser, specifiers, declarator, span);
    Function *function = NEW(Function);
    function->symbol = declaration ? declaration->symbol : stand_in(declarator->name);
    function->type = declaration ? declaration->type : function->symbol->type;
    function->definition = stmt_new(STMT_DECLARATION, specifiers->first->location);
    function->definition->symbol = function->symbol;
    claim_definition(parser, function->symbol, function->definition, specifiers->storage,
                     declarator->name->location);
    emit(parser, function->definition);
    if (function->type->base->kind != TYPE_VOID && !type_is_complete(function->type->base))
        fault(parser, declarator->name->location, "'%s' returns the incomplete type '%s'",
              function->symbol->name, type_spelling(function->type->base));

    Scope *scope = scope_open_block(parser);
    *scope =
        (Scope){.parent = scope->parent, .block = scope, .function = function, .takes_old_parameters = true};
    Derivation head = declarator->derivations.count > 0 ? declarator->derivations.items[0] : (Derivation){0};
    function->parameters = head.parameters;
    if (head.scope) {
        function->sizes = head.scope->sizes;
        list_each (binding, head.scope->bindings)
            bind_name(parser, binding->space, binding->name, binding->meaning);
    }
    return scope;
}

void declare_old_parameter(Parser *parser, const Declarator *declarator, Type *type)
{
    const Function *function = parser->scope->function;
    list_each (parameter, function->parameters)
        if (!parameter->type && string_equal(parameter->name, declarator->name->text)) {
            set_parameter_type(parameter, type, declarator);
            bind_new_name(parser, parameter);
            return;
        }
    if (function->type->base->kind != TYPE_ERROR)
        fault(parser, declarator->name->location,
              "'%s' is not a parameter of '%s'; is a ';' missing before this declaration?",
              declarator->name->text, function->symbol->name);
}

/* An old-style parameter arrives promoted, or as an earlier prototype says. Where that is not its own type,
 * it becomes a local variable that starts with the value that arrived. */
static Symbol *arriving_parameter(Parser *parser, Symbol *parameter, Type *prototyped)
{
    Type *own = type_unqualified(parameter->type);
    Type *passed = own->kind == TYPE_FLOAT ? type_basic(TYPE_DOUBLE) : type_promoted(own);
    if (prototyped && !type_compatible(prototyped, own) && !type_compatible(prototyped, passed))
        fault(parser, parameter->location, "'%s' is '%s' here, but '%s' in the prototype", parameter->name,
              type_spelling(own), type_spelling(prototyped));
    else if (prototyped)
        passed = prototyped;
    if (type_compatible(passed, own))
        return parameter;
    Symbol *arriving = symbol_parameter(string_format("%s_promoted", parameter->name), passed);
    arriving->location = parameter->location;
    parameter->is_parameter = false;
    Stmt *stmt = stmt_define(parameter, converted(name_at(arriving, parameter->location), own));
    stmt->location = stmt->end = parameter->location;
    emit(parser, stmt);
    return arriving;
}

static void adopt_old_parameters(Parser *parser, Function *function)
{
    const Type *known = function->symbol->type;
    if (known->has_prototype && known->parameters.count != function->parameters.count) {
        fault(parser, function->symbol->location, "'%s' has %d parameters here, but %d in its prototype",
              function->symbol->name, function->parameters.count, known->parameters.count);
        known = function->type;
    }
    function->prototype = type_function(function->type->base, (TypeList){0});
    function->prototype->is_variadic = known->is_variadic;
    list_each (parameter, function->parameters) {
        Symbol *arriving = arriving_parameter(
            parser, parameter, known->has_prototype ? known->parameters.items[parameter_index] : NULL);
        function->parameters.items[parameter_index] = arriving;
        list_add(&function->prototype->parameters, type_unqualified(arriving->type));
    }
    list_add(&parser->old_functions, function);
}

void begin_body(Parser *parser, Location location)
{
    Function *function = parser->scope->function;
    parser->scope->takes_old_parameters = false;
    function->body_start = location;
    list_each (parameter, function->parameters) {
        if (!parameter->type) {
            parameter->type = type_basic(TYPE_INT);
            bind_new_name(parser, parameter);
        }
        if (!type_is_complete(parameter->type))
            parameter->type = fault(parser, parameter->location, "'%s' has the incomplete type '%s'",
                                    parameter->name, type_spelling(parameter->type))
                                  ->type;
    }
    /* The definition's own type names the extents that its body declares. */
    if (function->type->has_prototype)
        function->symbol->type = function->type;
    else
        adopt_old_parameters(parser, function);
    function->symbol->parameters = function->parameters;
    emit_sizes(parser, function->sizes);
}

void finish_function(Parser *parser, Scope *scope, Span body)
{
    Function *function = scope->function;
    function->symbol->body = finish_block(scope, body);
    function->symbol->body->location = function->body_start;
    function->definition->end = body.last->location;
    apply_waiting_routine(parser, NULL);
    if (scope->parent == parser->file_scope)
        check_jumps(parser, function);
}
