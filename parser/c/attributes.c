/* GNU and C23 attributes: reading them, and the few that change a type. */
#include "parser/c/declarations.h"

#include "lexer/token_kinds.h"
#include "parser/c/expressions.h"

#include <string.h>

enum { DEFAULT_ALIGNMENT = 16, LARGEST_ALIGNMENT = 1 << 28, LONGEST_VECTOR = 1024 };

static const char *without_underscores(const char *word)
{
    size_t length = strlen(word);
    return length > 4 && string_starts_with(word, "__") && string_ends_with(word, "__")
               ? string_copy(word + 2, length - 4)
               : word;
}

/* The first comma outside parentheses, or `end`. */
static const Token *next_comma(const Token *token, const Token *end)
{
    for (int depth = 0; token < end && (depth > 0 || token->kind != ','); token++)
        depth += (token->kind == '(') - (token->kind == ')');
    return token;
}

static Expr *read_argument(Parser *parser, const char *attribute, const Token *first, int count)
{
    if (count == 1 && first->kind == TOKEN_IDENTIFIER) {
        Symbol *symbol = look_up(parser, NAMES_ORDINARY, first->text);
        if (symbol && (symbol->kind == SYMBOL_ENUMERATOR || string_equal(attribute, "cleanup")))
            return name_at(symbol, first->location);
        Expr *word = expr_foreign(first->text, NULL);
        word->location = first->location;
        return word;
    }
    Fragment fragment = parser->parse_fragment(parser, TOKEN_START_EXPRESSION, first, count);
    return fragment.is_right ? fragment.expression : faulty_expr(first->location);
}

static bool has_arguments_that_matter(const char *name)
{
    /* These take arguments that are not C, or name parameters that are out of scope. */
    return !string_equal(name, "availability") && !string_equal(name, "enable_if") &&
           !string_equal(name, "diagnose_if");
}

static void read_attribute(Parser *parser, const Token *token, const Token *end, AttributeList *list)
{
    if (end - token > 3 && token[1].kind == ':' && token[2].kind == ':')
        token += 3;
    Attribute attribute = {.name = without_underscores(token->text)};
    if (end - token > 1 && (token[1].kind != '(' || end[-1].kind != ')')) {
        fault(parser, token[1].location, "expected ',' or '(' after the attribute '%s'", attribute.name);
        return;
    }
    if (string_equal(attribute.name, "scalar_storage_order") || string_equal(attribute.name, "ms_struct") ||
        string_equal(attribute.name, "ext_vector_type"))
        fault(parser, token->location, "the attribute '%s' is not supported", attribute.name);
    if (string_equal(attribute.name, "fallthrough") || !has_arguments_that_matter(attribute.name))
        return;
    for (const Token *first = token + 2; first < end - 1;) {
        const Token *comma = next_comma(first, end - 1);
        if (comma > first)
            list_add(&attribute.arguments,
                     read_argument(parser, attribute.name, first, (int)(comma - first)));
        first = comma + 1;
    }
    list_add(list, attribute);
}

AttributeList claim_attributes(Parser *parser, Span span)
{
    AttributeList list = {0};
    for (const Token *owner = span.first; owner <= span.last + 1; owner++) {
        TokenList *tokens = owner->attributes;
        if (!tokens || map_get(&parser->claimed, tokens))
            continue;
        map_put(&parser->claimed, tokens, tokens);
        const Token *end = tokens->items + tokens->count;
        for (const Token *first = tokens->items; first < end;) {
            const Token *comma = next_comma(first, end);
            if (comma > first)
                read_attribute(parser, first, comma, &list);
            first = comma + 1;
        }
    }
    return list;
}

const Attribute *find_attribute(AttributeList attributes, const char *name)
{
    for (int i = 0; i < attributes.count; i++)
        if (string_equal(attributes.items[i].name, name))
            return &attributes.items[i];
    return NULL;
}

void add_attributes(AttributeList *list, AttributeList more)
{
    AttributeList known = *list;
    list_each (attribute, more)
        if (!find_attribute(known, attribute.name) && !string_equal(attribute.name, "mode") &&
            !string_equal(attribute.name, "vector_size"))
            list_add(list, attribute);
}

int check_alignment(Parser *parser, const Expr *alignment)
{
    int64_t value = 0;
    if (!require_constant(parser, alignment, "an alignment", &value))
        return 0;
    if (value >= 0 && value <= LARGEST_ALIGNMENT && !(value & (value - 1)))
        return (int)value;
    fault(parser, alignment->location, "an alignment must be a power of two, up to 2^28");
    return 0;
}

int requested_alignment(Parser *parser, AttributeList attributes, int alignment)
{
    list_each (attribute, attributes) {
        if (!string_equal(attribute.name, "aligned"))
            continue;
        int asked = attribute.arguments.count > 0 ? check_alignment(parser, attribute.arguments.items[0])
                                                  : DEFAULT_ALIGNMENT;
        alignment = asked > alignment ? asked : alignment;
    }
    return alignment;
}

Type *integer_of_size(int64_t size, bool is_unsigned)
{
    TypeKind kind = TYPE_SIGNED_CHAR;
    while (kind < TYPE_INT128 && type_size(type_basic(kind)) < size)
        kind += 2;
    return type_basic(kind + is_unsigned);
}

Type *vector_of(Type *element, int64_t length)
{
    Type *vector = type_array_of(element, length);
    vector->kind = TYPE_VECTOR;
    return vector;
}

static Type *with_mode(Parser *parser, Type *type, const Expr *argument)
{
    static const struct {
        const char *name;
        TypeKind kind;
    } modes[] = {
        {"QI", TYPE_SIGNED_CHAR}, {"byte", TYPE_SIGNED_CHAR}, {"HI", TYPE_SHORT},
        {"SI", TYPE_INT},         {"DI", TYPE_LONG},          {"word", TYPE_LONG},
        {"pointer", TYPE_LONG},   {"unwind_word", TYPE_LONG}, {"TI", TYPE_INT128},
        {"HF", TYPE_FLOAT16},     {"SF", TYPE_FLOAT},         {"DF", TYPE_DOUBLE},
        {"XF", TYPE_LONG_DOUBLE}, {"TF", TYPE_FLOAT128},      {"HC", TYPE_FLOAT16},
        {"SC", TYPE_FLOAT},       {"DC", TYPE_DOUBLE},        {"XC", TYPE_LONG_DOUBLE},
        {"TC", TYPE_FLOAT128},
    };
    const char *name = argument->text ? without_underscores(argument->text) : "";
    for (int i = 0; i < COUNT_OF(modes) && type_is_arithmetic(type); i++) {
        Type *mode = type_basic(modes[i].kind);
        if (!string_equal(name, modes[i].name) || type_is_integer(mode) != type_is_integer(type))
            continue;
        if (type_is_integer(type))
            mode = integer_of_size(type_size(mode), type_is_unsigned(type));
        return type_qualified(type->kind == TYPE_COMPLEX ? type_complex_of(mode) : mode, type->qualifiers);
    }
    fault(parser, argument->location, "the mode '%s' is not supported for this type", name);
    return type;
}

/* It applies to the innermost type, however the declarator derives from that. */
static Type *with_vector_size(Parser *parser, Type *type, int64_t size, Location location)
{
    if (type->kind == TYPE_POINTER || type->kind == TYPE_ARRAY || type->kind == TYPE_FUNCTION) {
        Type *copy = type_copy(type);
        copy->base = with_vector_size(parser, type->base, size, location);
        copy->typedef_name = NULL;
        return copy;
    }
    int64_t length = type_is_integer(type) || type_is_floating(type) ? size / type_size(type) : 0;
    if (length > 0 && length <= LONGEST_VECTOR && !(length & (length - 1)) &&
        length * type_size(type) == size)
        return type_qualified(vector_of(type_unqualified(type), length), type->qualifiers);
    return fault(parser, location,
                 "a vector must hold a power of two of integers or floating numbers, up to %d",
                 LONGEST_VECTOR)
        ->type;
}

Type *with_type_attributes(Parser *parser, Type *type, AttributeList attributes, Location location)
{
    list_each (attribute, attributes) {
        int64_t size = 0;
        if (attribute.arguments.count != 1 || type->kind == TYPE_ERROR)
            continue;
        if (string_equal(attribute.name, "mode"))
            type = with_mode(parser, type, attribute.arguments.items[0]);
        else if (string_equal(attribute.name, "vector_size") &&
                 require_constant(parser, attribute.arguments.items[0], "the size of a vector", &size))
            type = with_vector_size(parser, type, size, location);
    }
    return type;
}
