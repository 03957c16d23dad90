/* Small readers of C's spellings: words, escapes, UTF-8, and near misses. */
#ifndef LEXER_SPELLING_H
#define LEXER_SPELLING_H

#include "support/text.h"

#include <stdint.h>

bool is_word_byte(char byte);
size_t word_length(const char *text);
const char *skip_blanks(const char *text);
/* What follows the word and its blanks, if the text starts with that whole word; else NULL. */
const char *after_word(const char *text, const char *word);
/* The end of the string or character constant that starts here, or of the text. */
const char *skip_quoted(const char *text);

/* The bytes of the file name whose quotes open here. */
const char *unquoted(const char *text);

typedef struct {
    uint32_t value;
    bool is_code_point; /* a character to encode, rather than one element's value */
} Character;

/* Each reads one character and moves the cursor past it. A byte that starts no UTF-8 stands for itself. */
Character read_escape(const char **cursor);
Character read_utf8(const char **cursor);
void append_utf8(Text *text, uint32_t code_point);

/* The search for the spelling nearest to `word`. `best` stays NULL while none is near enough. */
typedef struct {
    const char *word, *best;
    int distance;
} Suggestion;

void suggestion_consider(Suggestion *suggestion, const char *candidate);
/* "; did you mean 'best'?", or nothing. */
const char *suggestion_text(const Suggestion *suggestion);

/* Whether a pragma's text starts with `acc` or `mint`, or with what is surely a slip for one of them. */
bool resembles_directive(const char *pragma);

#endif
