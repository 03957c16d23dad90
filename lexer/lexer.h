/* From preprocessed text to tokens. */
#ifndef LEXER_LEXER_H
#define LEXER_LEXER_H

#include "lexer/token.h"

/* What the scanner finds besides tokens. */
enum {
    LEXEME_NEWLINE = -1,
    LEXEME_HASH_LINE = -2,
    LEXEME_COMMENT = -3,
    LEXEME_OPEN_QUOTE = -4,
    LEXEME_STRAY = -5
};

/* The tokens of a whole text, between a TOKEN_START_UNIT and a TOKEN_END. The text begins in the file `name`.
 * Of the pragmas, only those that can change a program's meaning remain. The files that it names give columns
 * and comments, unless `has_sources` is false. */
TokenList tokenise(const char *name, const char *text, size_t length, bool has_sources, Dialect *dialect,
                   Diagnostics *diagnostics);

/* For the result of tokenise. The tokens' texts live on. */
void release_tokens(TokenList tokens);

/* scanner.l. It works on a copy of the text; a token's text points into that, and is terminated until the
 * next call. scanner_next returns its length, or 0 at the end. */
void *scanner_open(const char *text, size_t length, const char **copy);
size_t scanner_next(void *scanner, Token *token);
void scanner_close(void *scanner);

/* The later stages of tokenise. */
void mark_keywords(TokenList tokens, const Dialect *dialect);
/* Moves attribute specifiers onto the token after them, and drops __extension__. */
void lift_attributes(TokenList *tokens, Diagnostics *diagnostics);
void drop_unused_inlines(TokenList *tokens);
/* Gives tokens that came from one line the columns that they have in the source file. */
void align_columns(Token *tokens, int count);

#endif
