/* Runs the user's C preprocessor. */
#ifndef LEXER_PREPROCESS_H
#define LEXER_PREPROCESS_H

#include "ast/unit.h"

enum { MOST_PREPROCESSED_BYTES = 256 << 20 };

/* The input after `cc -E -dD`. With no diagnostics, nothing is printed, not even by the preprocessor. */
bool preprocess(const Options *options, Diagnostics *diagnostics, Text *output);
/* `input` after the preprocessor, with no predefined macros, headers or line markers. */
bool preprocess_bare(const Options *options, Diagnostics *diagnostics, const Text *input, Text *output);

/* Whether preprocessed text holds a pragma that is ours, or resembles one. */
bool text_has_directives(const Text *text);
/* Expands the macros in our pragmas and OpenMP's, sparing the words of the directives themselves. */
bool expand_pragmas(const Options *options, Diagnostics *diagnostics, bool (*is_directive_word)(const char *),
                    Text *text);

#endif
