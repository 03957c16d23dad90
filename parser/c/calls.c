/* Calls (C17 6.5.2.2), with and without prototypes. */
#include "parser/c/expressions.h"

#include "ast/inspect/spell.h"
#include "ast/query.h"
#include "parser/c/declarations.h"

#include <string.h>

Symbol *declare_implicitly(Parser *parser, const Token *name)
{
    if (string_starts_with(name->text, "__builtin_"))
        return NULL;
    Symbol *function = names_get(&parser->linked, name->text, strlen(name->text));
    if (function)
        return function;
    Type *known = known_function_type(parser, name->text);
    if (parser->dialect.version >= VERSION_C99)
        caution(parser, name->location, "'%s' is called without a declaration%s", name->text,
                known ? "; include its header" : suggest_name(parser, name->text, false));
    function = NEW(Symbol);
    *function = (Symbol){.kind = SYMBOL_FUNCTION,
                         .name = name->text,
                         .type = known,
                         .location = name->location,
                         .linkage = LINKAGE_EXTERNAL,
                         .is_implicit = true};
    if (!known) {
        function->type = type_function(type_basic(TYPE_INT), (TypeList){0});
        function->type->has_prototype = false;
    }
    names_put(&parser->linked, name->text, function);
    return function;
}

static Expr *promoted_argument(Parser *parser, Expr *argument)
{
    if (argument->type->kind == TYPE_VOID)
        return fault(parser, argument->location, "an argument cannot be 'void'");
    return argument->type->kind == TYPE_FLOAT ? converted(argument, type_basic(TYPE_DOUBLE))
                                              : promoted(argument);
}

/* The extents in a parameter's type are the callee's variables, which a caller cannot name. */
static Type *as_caller_sees(Type *parameter)
{
    if (!type_is_variably_modified(parameter))
        return parameter;
    return type_pointer_to(type_qualified(type_basic(TYPE_VOID), type_qualifiers(parameter->base)));
}

static Expr *passed_argument(Parser *parser, Expr *argument, Type *parameter, const char *purpose)
{
    if (parameter->kind == TYPE_UNION && argument->type->tag != parameter->tag && !is_faulty(argument) &&
        find_attribute(parameter->tag->attributes, "transparent_union")) {
        Expr *holder = union_holding(argument, parameter);
        if (holder)
            return holder;
    }
    if (!type_is_complete(parameter))
        return fault(parser, argument->location, "%s has the incomplete type '%s'", purpose,
                     type_spelling(parameter));
    return converted_by_assignment(parser, argument, as_caller_sees(parameter), purpose);
}

static bool takes_count(const Type *function, int count)
{
    return !function->has_prototype || count == function->parameters.count ||
           (count > function->parameters.count && function->is_variadic);
}

/* Among clang's `overloadable` functions, of which its <tgmath.h> is made: the one with most exact matches.
 */
static Symbol *best_overload(Parser *parser, Symbol *function, ExprList arguments)
{
    Symbol *best = function;
    int best_score = -1;
    for (; function; function = entity_of(parser, function)->earlier_overload) {
        if (!takes_count(function->type, arguments.count))
            continue;
        int score = 0;
        list_each (parameter, function->type->parameters) {
            const Expr *argument = arguments.items[parameter_index];
            score += (2 * type_compatible(parameter, type_unqualified(argument->type))) +
                     type_compatible(parameter, operand_type(argument));
        }
        if (score > best_score) {
            best = function;
            best_score = score;
        }
    }
    return best;
}

Expr *check_call(Parser *parser, Expr *callee, ExprList arguments)
{
    Location location = callee->location;
    bool is_sound = !is_faulty(callee);
    list_each (argument, arguments)
        is_sound = is_sound && !is_faulty(argument);
    if (!is_sound)
        return faulty_expr(location);
    Symbol *named = callee->kind == EXPR_NAME ? callee->symbol : NULL;
    if (named && named->is_builtin && !named->type->has_prototype)
        return check_generic_builtin(parser, callee, arguments);
    if (named && find_attribute(named->attributes, "overloadable"))
        callee = name_at(best_overload(parser, named, arguments), location);

    const char *name = named ? string_format("'%s'", named->name) : "this function";
    callee = decayed(callee);
    Type *function = callee->type->kind == TYPE_POINTER ? callee->type->base : callee->type;
    if (function->kind != TYPE_FUNCTION)
        return fault(parser, location, "'%s' has type '%s', and cannot be called", expr_spelling(callee),
                     type_spelling(callee->type));
    int wanted = function->parameters.count;
    if (!takes_count(function, arguments.count))
        return fault(parser, location, "%s takes %s%d argument%s, not %d", name,
                     function->is_variadic ? "at least " : "", wanted, wanted == 1 ? "" : "s",
                     arguments.count);
    if (function->base->kind != TYPE_VOID && !type_is_complete(function->base))
        return fault(parser, location, "%s returns the incomplete type '%s'", name,
                     type_spelling(function->base));

    Expr *call = expr_new(EXPR_CALL, type_unqualified(function->base), location);
    call->left = callee;
    list_each (argument, arguments)
        list_add(&call->arguments,
                 argument_index >= wanted
                     ? promoted_argument(parser, argument)
                     : passed_argument(parser, argument, function->parameters.items[argument_index],
                                       string_format("argument %d of %s", argument_index + 1, name)));
    if (!function->has_prototype && named && named->kind == SYMBOL_FUNCTION)
        note_unprototyped_use(parser, call);
    return call;
}

/* ---- Old code uses a function first and says what it takes later. Once that is known, its uses say so too.
 */

void note_unprototyped_use(Parser *parser, Expr *use)
{
    list_add(&parser->unprototyped_uses, use);
}

static void revise_call(Expr *call)
{
    Expr *name = call->left->left;
    Type *function = name->symbol->type;
    if (!function->has_prototype || !takes_count(function, call->arguments.count) ||
        !type_compatible(call->type, type_unqualified(function->base)))
        return;
    list_each (parameter, function->parameters) {
        Type *passed = call->arguments.items[parameter_index]->type;
        bool is_word = (type_is_integer(passed) || passed->kind == TYPE_POINTER) &&
                       (type_is_integer(parameter) || parameter->kind == TYPE_POINTER);
        if (!is_word && !type_compatible(type_unqualified(passed), type_unqualified(parameter)))
            return;
    }
    list_each (parameter, function->parameters)
        call->arguments.items[parameter_index] =
            converted(call->arguments.items[parameter_index], as_caller_sees(parameter));
    call->left = decayed(name_at(name->symbol, name->location));
}

/* f becomes *(old type *)f. */
static void revise_name(Expr *name)
{
    if (!name->symbol->type->has_prototype)
        return;
    Expr *address = converted(name_at(name->symbol, name->location), type_pointer_to(name->type));
    *name = (Expr){.kind = EXPR_UNARY,
                   .op = OP_DEREFERENCE,
                   .type = name->type,
                   .location = name->location,
                   .left = address};
}

void revise_unprototyped_uses(ExprList uses)
{
    list_each (use, uses)
        if (use->kind == EXPR_CALL)
            revise_call(use);
    list_each (use, uses)
        if (use->kind == EXPR_NAME)
            revise_name(use);
}
