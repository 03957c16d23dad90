/* Which names are keywords, in which dialects. */
#include "lexer/lexer.h"

#include "ast/operator.h"
#include "ast/type.h"
#include "lexer/token_kinds.h"

#include <stdlib.h>
#include <string.h>

typedef enum { ALWAYS, IN_GNU, IN_C99, IN_GNU_OR_C99, IN_C23, IN_GNU_OR_C23, UNLESS_DEFINED } Availability;

typedef struct {
    const char *name;
    short kind, detail;
    Availability availability;
} Keyword;

/* In the order of strcmp. */
static const Keyword keywords[] = {
    {"_Alignas", TOKEN_ALIGNAS, 0, ALWAYS},
    {"_Alignof", TOKEN_ALIGNOF, 0, ALWAYS},
    {"_Atomic", TOKEN_QUALIFIER, QUALIFIER_ATOMIC, ALWAYS},
    {"_BitInt", TOKEN_TYPE_WORD, TYPE_ERROR, ALWAYS},
    {"_Bool", TOKEN_TYPE_WORD, TYPE_BOOL, ALWAYS},
    {"_Complex", TOKEN_TYPE_WORD, TYPE_COMPLEX, ALWAYS},
    {"_Decimal128", TOKEN_TYPE_WORD, TYPE_ERROR, ALWAYS},
    {"_Decimal32", TOKEN_TYPE_WORD, TYPE_ERROR, ALWAYS},
    {"_Decimal64", TOKEN_TYPE_WORD, TYPE_ERROR, ALWAYS},
    {"_Float128", TOKEN_TYPE_WORD, TYPE_FLOAT128, UNLESS_DEFINED},
    {"_Float16", TOKEN_TYPE_WORD, TYPE_FLOAT16, ALWAYS},
    {"_Float32", TOKEN_TYPE_WORD, TYPE_FLOAT, UNLESS_DEFINED},
    {"_Float32x", TOKEN_TYPE_WORD, TYPE_DOUBLE, UNLESS_DEFINED},
    {"_Float64", TOKEN_TYPE_WORD, TYPE_DOUBLE, UNLESS_DEFINED},
    {"_Float64x", TOKEN_TYPE_WORD, TYPE_LONG_DOUBLE, UNLESS_DEFINED},
    {"_Generic", TOKEN_GENERIC, 0, ALWAYS},
    {"_Imaginary", TOKEN_TYPE_WORD, TYPE_ERROR, ALWAYS},
    {"_Noreturn", TOKEN_STORAGE, SPECIFIER_NORETURN, ALWAYS},
    {"_Static_assert", TOKEN_STATIC_ASSERT, 0, ALWAYS},
    {"_Thread_local", TOKEN_STORAGE, SPECIFIER_THREAD, ALWAYS},
    {"__alignof", TOKEN_ALIGNOF, 0, ALWAYS},
    {"__alignof__", TOKEN_ALIGNOF, 0, ALWAYS},
    {"__asm", TOKEN_ASM, 0, ALWAYS},
    {"__asm__", TOKEN_ASM, 0, ALWAYS},
    {"__attribute", TOKEN_ATTRIBUTE, 0, ALWAYS},
    {"__attribute__", TOKEN_ATTRIBUTE, 0, ALWAYS},
    {"__auto_type", TOKEN_TYPE_WORD, WORD_AUTO_TYPE, ALWAYS},
    {"__bf16", TOKEN_TYPE_WORD, TYPE_ERROR, ALWAYS},
    {"__builtin_convertvector", TOKEN_CONVERT_VECTOR, 0, ALWAYS},
    {"__builtin_offsetof", TOKEN_OFFSETOF, 0, ALWAYS},
    {"__builtin_types_compatible_p", TOKEN_TYPES_COMPATIBLE, 0, ALWAYS},
    {"__builtin_va_arg", TOKEN_VA_ARG, 0, ALWAYS},
    {"__complex", TOKEN_TYPE_WORD, TYPE_COMPLEX, ALWAYS},
    {"__complex__", TOKEN_TYPE_WORD, TYPE_COMPLEX, ALWAYS},
    {"__const", TOKEN_QUALIFIER, QUALIFIER_CONST, ALWAYS},
    {"__const__", TOKEN_QUALIFIER, QUALIFIER_CONST, ALWAYS},
    {"__extension__", TOKEN_EXTENSION, 0, ALWAYS},
    {"__float128", TOKEN_TYPE_WORD, TYPE_FLOAT128, ALWAYS},
    {"__float80", TOKEN_TYPE_WORD, TYPE_LONG_DOUBLE, ALWAYS},
    {"__fp16", TOKEN_TYPE_WORD, TYPE_FLOAT16, ALWAYS},
    {"__imag", TOKEN_COMPLEX_PART, OP_IMAGINARY, ALWAYS},
    {"__imag__", TOKEN_COMPLEX_PART, OP_IMAGINARY, ALWAYS},
    {"__inline", TOKEN_STORAGE, SPECIFIER_INLINE, ALWAYS},
    {"__inline__", TOKEN_STORAGE, SPECIFIER_INLINE, ALWAYS},
    {"__int128", TOKEN_TYPE_WORD, TYPE_INT128, ALWAYS},
    {"__int128__", TOKEN_TYPE_WORD, TYPE_INT128, ALWAYS},
    {"__label__", TOKEN_LABEL, 0, ALWAYS},
    {"__real", TOKEN_COMPLEX_PART, OP_REAL, ALWAYS},
    {"__real__", TOKEN_COMPLEX_PART, OP_REAL, ALWAYS},
    {"__restrict", TOKEN_QUALIFIER, QUALIFIER_RESTRICT, ALWAYS},
    {"__restrict__", TOKEN_QUALIFIER, QUALIFIER_RESTRICT, ALWAYS},
    {"__signed", TOKEN_TYPE_WORD, WORD_SIGNED, ALWAYS},
    {"__signed__", TOKEN_TYPE_WORD, WORD_SIGNED, ALWAYS},
    {"__thread", TOKEN_STORAGE, SPECIFIER_THREAD, ALWAYS},
    {"__typeof", TOKEN_TYPEOF, 0, ALWAYS},
    {"__typeof__", TOKEN_TYPEOF, 0, ALWAYS},
    {"__typeof_unqual__", TOKEN_TYPEOF, true, ALWAYS},
    {"__volatile", TOKEN_QUALIFIER, QUALIFIER_VOLATILE, ALWAYS},
    {"__volatile__", TOKEN_QUALIFIER, QUALIFIER_VOLATILE, ALWAYS},
    {"alignas", TOKEN_ALIGNAS, 0, IN_C23},
    {"alignof", TOKEN_ALIGNOF, 0, IN_C23},
    {"asm", TOKEN_ASM, 0, IN_GNU},
    {"auto", TOKEN_STORAGE, SPECIFIER_AUTO, ALWAYS},
    {"bool", TOKEN_TYPE_WORD, TYPE_BOOL, IN_C23},
    {"break", TOKEN_BREAK, 0, ALWAYS},
    {"case", TOKEN_CASE, 0, ALWAYS},
    {"char", TOKEN_TYPE_WORD, TYPE_CHAR, ALWAYS},
    {"const", TOKEN_QUALIFIER, QUALIFIER_CONST, ALWAYS},
    {"constexpr", TOKEN_STORAGE, SPECIFIER_CONSTEXPR, IN_C23},
    {"continue", TOKEN_CONTINUE, 0, ALWAYS},
    {"default", TOKEN_DEFAULT, 0, ALWAYS},
    {"do", TOKEN_DO, 0, ALWAYS},
    {"double", TOKEN_TYPE_WORD, TYPE_DOUBLE, ALWAYS},
    {"else", TOKEN_ELSE, 0, ALWAYS},
    {"enum", TOKEN_ENUM, 0, ALWAYS},
    {"extern", TOKEN_STORAGE, SPECIFIER_EXTERN, ALWAYS},
    {"false", TOKEN_NAMED_CONSTANT, 0, IN_C23},
    {"float", TOKEN_TYPE_WORD, TYPE_FLOAT, ALWAYS},
    {"for", TOKEN_FOR, 0, ALWAYS},
    {"goto", TOKEN_GOTO, 0, ALWAYS},
    {"if", TOKEN_IF, 0, ALWAYS},
    {"inline", TOKEN_STORAGE, SPECIFIER_INLINE, IN_GNU_OR_C99},
    {"int", TOKEN_TYPE_WORD, TYPE_INT, ALWAYS},
    {"long", TOKEN_TYPE_WORD, TYPE_LONG, ALWAYS},
    {"nullptr", TOKEN_NAMED_CONSTANT, 0, IN_C23},
    {"register", TOKEN_STORAGE, SPECIFIER_REGISTER, ALWAYS},
    {"restrict", TOKEN_QUALIFIER, QUALIFIER_RESTRICT, IN_C99},
    {"return", TOKEN_RETURN, 0, ALWAYS},
    {"short", TOKEN_TYPE_WORD, TYPE_SHORT, ALWAYS},
    {"signed", TOKEN_TYPE_WORD, WORD_SIGNED, ALWAYS},
    {"sizeof", TOKEN_SIZEOF, 0, ALWAYS},
    {"static", TOKEN_STORAGE, SPECIFIER_STATIC, ALWAYS},
    {"static_assert", TOKEN_STATIC_ASSERT, 0, IN_C23},
    {"struct", TOKEN_RECORD, TYPE_STRUCT, ALWAYS},
    {"switch", TOKEN_SWITCH, 0, ALWAYS},
    {"thread_local", TOKEN_STORAGE, SPECIFIER_THREAD, IN_C23},
    {"true", TOKEN_NAMED_CONSTANT, 1, IN_C23},
    {"typedef", TOKEN_STORAGE, SPECIFIER_TYPEDEF, ALWAYS},
    {"typeof", TOKEN_TYPEOF, 0, IN_GNU_OR_C23},
    {"typeof_unqual", TOKEN_TYPEOF, true, IN_C23},
    {"union", TOKEN_RECORD, TYPE_UNION, ALWAYS},
    {"unsigned", TOKEN_TYPE_WORD, WORD_UNSIGNED, ALWAYS},
    {"void", TOKEN_TYPE_WORD, TYPE_VOID, ALWAYS},
    {"volatile", TOKEN_QUALIFIER, QUALIFIER_VOLATILE, ALWAYS},
    {"while", TOKEN_WHILE, 0, ALWAYS},
};

static int compare_keyword(const void *name, const void *keyword)
{
    return strcmp(name, ((const Keyword *)keyword)->name);
}

static bool is_available(const Keyword *keyword, const Dialect *dialect, const Token *before)
{
    switch (keyword->availability) {
    case ALWAYS:
        return true;
    case IN_GNU:
        return !dialect->is_strict;
    case IN_C99:
        return dialect->version >= VERSION_C99;
    case IN_GNU_OR_C99:
        return !dialect->is_strict || dialect->version >= VERSION_C99;
    case IN_C23:
        return dialect->version > VERSION_C17;
    case IN_GNU_OR_C23:
        return !dialect->is_strict || dialect->version > VERSION_C17;
    case UNLESS_DEFINED:
        /* For a compiler without these types, glibc says `typedef float _Float32;`. */
        return !before || before->kind != TOKEN_TYPE_WORD || before->detail == TYPE_COMPLEX;
    }
    return false;
}

void mark_keywords(TokenList tokens, const Dialect *dialect)
{
    for (int i = 0; i < tokens.count; i++) {
        Token *token = &tokens.items[i];
        if (token->kind != TOKEN_IDENTIFIER)
            continue;
        const Keyword *keyword =
            bsearch(token->text, keywords, COUNT_OF(keywords), sizeof *keywords, compare_keyword);
        if (!keyword || !is_available(keyword, dialect, i > 0 ? token - 1 : NULL))
            continue;
        token->kind = keyword->kind;
        token->detail = keyword->detail;
        if (token->kind == TOKEN_QUALIFIER && token->detail == QUALIFIER_ATOMIC && i + 1 < tokens.count &&
            token[1].kind == '(')
            token->kind = TOKEN_ATOMIC;
    }
}
