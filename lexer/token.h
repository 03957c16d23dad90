/* Tokens, and the streams that the grammar reads. Their kinds are declared in the grammar. */
#ifndef LEXER_TOKEN_H
#define LEXER_TOKEN_H

#include "ast/nodes.h"

typedef struct Token Token;
typedef LIST(Token) TokenList;

struct Token {
    short kind;
    /* Which keyword of its class or which assignment operator; on a `}`, the #pragma pack in force. */
    short detail;
    const char *text; /* of a pragma: the whole line after `#pragma` */
    Location location;
    /* The contents of the attribute specifiers that stood before it, as one comma-separated list. Attributes
     * may stand almost anywhere, so they stay out of the grammar, and each construct claims its own. */
    TokenList *attributes;
    TokenList *words; /* of a pragma */
};

/* The details of TOKEN_STORAGE, as bits. Those of TOKEN_QUALIFIER are the QUALIFIER_ bits. */
enum {
    SPECIFIER_TYPEDEF = 1,
    SPECIFIER_EXTERN = 2,
    SPECIFIER_STATIC = 4,
    SPECIFIER_AUTO = 8,
    SPECIFIER_REGISTER = 16,
    SPECIFIER_THREAD = 32,
    SPECIFIER_INLINE = 64,
    SPECIFIER_NORETURN = 128,
    SPECIFIER_CONSTEXPR = 256,
};

/* The details of TOKEN_TYPE_WORD: a TypeKind, or one of these. */
enum { WORD_SIGNED = 64, WORD_UNSIGNED, WORD_AUTO_TYPE };

/* The language that the preprocessor was told to read, as its predefined macros reveal it. */
typedef struct {
    long version; /* __STDC_VERSION__; 0 for C89 */
    bool is_strict, has_gnu_inline;
} Dialect;

enum { VERSION_C99 = 199901, VERSION_UNSTATED = 201709, VERSION_C17 = 201710, VERSION_C23_DRAFT = 202000 };

#endif
