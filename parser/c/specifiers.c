/* Declaration specifiers (C17 6.7.1 to 6.7.5). */
#include "parser/c/declarations.h"

#include "parser/c/expressions.h"

enum {
    STORAGE_CLASSES =
        SPECIFIER_TYPEDEF | SPECIFIER_EXTERN | SPECIFIER_STATIC | SPECIFIER_AUTO | SPECIFIER_REGISTER
};

Specifiers *merge_specifiers(Parser *parser, Specifiers *specifiers, const Specifiers *more,
                             const Token *token)
{
    if ((specifiers->storage & STORAGE_CLASSES) && (more->storage & STORAGE_CLASSES))
        fault(parser, token->location, "'%s' is a second storage class in this declaration", token->text);
    else
        specifiers->storage |= more->storage;
    specifiers->qualifiers |= more->qualifiers;
    if (more->alignment > specifiers->alignment)
        specifiers->alignment = more->alignment;
    return specifiers;
}

static bool words_agree(const Specifiers *words)
{
    int base = words->base_word;
    if (words->shorts > 1 || words->longs > 2 || (words->shorts && words->longs))
        return false;
    if (!base || base == TYPE_INT)
        return true;
    if (words->shorts || words->longs > (base == TYPE_DOUBLE))
        return false;
    if (base == TYPE_VOID || base == TYPE_BOOL || base == WORD_AUTO_TYPE)
        return !words->sign_word && !words->is_complex;
    return !words->sign_word || base == TYPE_CHAR || base == TYPE_INT128;
}

Specifiers *add_type_word(Parser *parser, Specifiers *specifiers, const Token *word)
{
    bool is_repeated = false;
    if (string_equal(word->text, "__bf16") && word->location.file->is_system) {
        /* <immintrin.h> names vectors of it, where only the size matters. */
        specifiers->base_word = TYPE_FLOAT16;
    } else if (word->detail == TYPE_ERROR) {
        specifiers->type = fault(parser, word->location, "the type '%s' is not supported", word->text)->type;
    } else if (word->detail == TYPE_SHORT) {
        specifiers->shorts++;
    } else if (word->detail == TYPE_LONG) {
        specifiers->longs++;
    } else if (word->detail == TYPE_COMPLEX) {
        specifiers->is_complex = true;
    } else {
        int *slot = word->detail == WORD_SIGNED || word->detail == WORD_UNSIGNED ? &specifiers->sign_word
                                                                                 : &specifiers->base_word;
        is_repeated = *slot != 0;
        *slot = word->detail;
    }
    if (!specifiers->type && (is_repeated || !words_agree(specifiers)))
        specifiers->type =
            fault(parser, word->location, "'%s' does not go with the type before it", word->text)->type;
    return specifiers;
}

Specifiers *add_type(Specifiers *specifiers, const TypeName *name)
{
    specifiers->type = name->type;
    specifiers->sizes = name->sizes;
    return specifiers;
}

static TypeKind worded_kind(const Specifiers *words)
{
    bool is_unsigned = words->sign_word == WORD_UNSIGNED;
    if (words->base_word == TYPE_CHAR)
        return words->sign_word ? TYPE_SIGNED_CHAR + is_unsigned : TYPE_CHAR;
    if (words->base_word == TYPE_DOUBLE && words->longs)
        return TYPE_LONG_DOUBLE;
    if (words->base_word && words->base_word != TYPE_INT)
        return (TypeKind)(words->base_word + is_unsigned);
    if (words->is_complex && !words->base_word && !words->sign_word && !words->shorts && !words->longs)
        return TYPE_DOUBLE;
    return (TypeKind)(TYPE_INT + (2 * (words->longs - words->shorts)) + is_unsigned);
}

static bool is_inferred(const Parser *parser, const Specifiers *words)
{
    bool has_words =
        words->base_word || words->sign_word || words->shorts || words->longs || words->is_complex;
    return words->base_word == WORD_AUTO_TYPE ||
           (!has_words && (words->storage & SPECIFIER_AUTO) && parser->dialect.version > VERSION_C17);
}

Specifiers *finish_specifiers(Parser *parser, Specifiers *specifiers, Span span)
{
    specifiers->first = span.first;
    specifiers->attributes = claim_attributes(parser, span);
    if (specifiers->storage & SPECIFIER_NORETURN)
        list_add(&specifiers->attributes, (Attribute){.name = "noreturn"});
    if (specifiers->storage & SPECIFIER_CONSTEXPR)
        specifiers->qualifiers |= QUALIFIER_CONST;
    if (!specifiers->type && is_inferred(parser, specifiers))
        return specifiers;
    if (!specifiers->type) {
        Type *real = type_basic(worded_kind(specifiers));
        specifiers->type = specifiers->is_complex ? type_complex_of(real) : real;
    }
    TypeKind kind = type_element(specifiers->type)->kind;
    if ((specifiers->qualifiers & QUALIFIER_RESTRICT) && kind != TYPE_POINTER && kind != TYPE_ERROR)
        fault(parser, span.first->location, "only a pointer can be 'restrict'; write it after the '*'");
    if (kind != TYPE_FUNCTION && kind != TYPE_ERROR)
        specifiers->type = type_qualified(specifiers->type, specifiers->qualifiers);
    return specifiers;
}

TypeName *plain_type_name(Type *type)
{
    TypeName *name = NEW(TypeName);
    name->type = type;
    return name;
}

Type *type_of_typedef(Parser *parser, const Token *name)
{
    Symbol *symbol = look_up(parser, NAMES_ORDINARY, name->text);
    if (!symbol) {
        const Tag *tag = look_up(parser, NAMES_TAGS, name->text);
        const char *hint = tag && tag->kind == TYPE_STRUCT
                               ? string_format("; did you mean 'struct %s'?", name->text)
                               : suggest_name(parser, name->text, true);
        symbol = symbol_variable(
            name->text, fault(parser, name->location, "'%s' is not a known type%s", name->text, hint)->type);
        symbol->kind = SYMBOL_TYPEDEF;
        bind_name(parser, NAMES_ORDINARY, name->text, symbol);
    }
    if (symbol->is_builtin)
        return symbol->type;
    Type *type = type_copy(symbol->type);
    type->typedef_name = symbol;
    return type;
}

TypeName *typeof_type(TypeName *name, const Token *keyword)
{
    bool drops_qualifiers = keyword->detail;
    if (drops_qualifiers)
        name->type = type_unqualified(name->type);
    return name;
}

TypeName *typeof_value(Parser *parser, const Expr *value, const Token *keyword)
{
    Type *type = value->type;
    if (type->kind == TYPE_FOREIGN)
        type = fault(parser, value->location,
                     "'typeof' the result of a machine's built-in function is not supported")
                   ->type;
    else if (type_is_variably_modified(type) && has_side_effects((Expr *)value))
        type = fault(parser, value->location,
                     "'typeof' a variable-length array type with side effects is not supported")
                   ->type;
    return typeof_type(plain_type_name(type), keyword);
}

void declare_builtin_types(Parser *parser)
{
    static const struct {
        const char *name;
        TypeKind kind;
    } types[] = {{"__builtin_va_list", TYPE_VA_LIST},
                 {"__builtin_sysv_va_list", TYPE_VA_LIST},
                 {"__builtin_ms_va_list", TYPE_VA_LIST},
                 {"__int128_t", TYPE_INT128},
                 {"__uint128_t", TYPE_UNSIGNED_INT128}};
    for (int i = 0; i < COUNT_OF(types); i++) {
        Symbol *symbol = NEW(Symbol);
        *symbol = (Symbol){.kind = SYMBOL_TYPEDEF,
                           .name = types[i].name,
                           .type = type_basic(types[i].kind),
                           .is_builtin = true};
        bind_name(parser, NAMES_ORDINARY, symbol->name, symbol);
    }
}
