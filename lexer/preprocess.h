/* Runs the user's C preprocessor. */
#ifndef LEXER_PREPROCESS_H
#define LEXER_PREPROCESS_H

#include "ast/unit.h"

enum { MOST_PREPROCESSED_BYTES = 256 << 20 };

/* The input after `cc -E -dD`. With no diagnostics, nothing is printed, not even by the preprocessor. */
bool preprocess(const Options *options, Diagnostics *diagnostics, Text *output);
/* The same for C++, and quietly. */
bool preprocess_cxx(const Options *options, Text *output);
/* `input` after the preprocessor, with no predefined macros, headers or line markers. */
bool preprocess_bare(const Options *options, Diagnostics *diagnostics, const Text *input, Text *output);

/* Whether preprocessed text holds a pragma that is ours, or resembles one. */
bool text_has_directives(const Text *text);
/* Warns of the first `omp target`, and unless the text is C, of the first directive of ours. */
void warn_of_lost_pragmas(Diagnostics *diagnostics, const char *name, const Text *text, bool is_c);
/* Expands the macros in our pragmas and OpenMP's, sparing the words of the directives themselves. */
bool expand_pragmas(const Options *options, Diagnostics *diagnostics, bool (*is_directive_word)(const char *),
                    Text *text);
/* Blanks the #define and #undef lines, which are most of the text, except those that tell the dialect. */
Text without_macros(const Text *text);

#endif
