/* The words of an OpenMP directive, which is kept as text. */
#ifndef SYNTAX_OMP_WORDS_H
#define SYNTAX_OMP_WORDS_H

#include "ast/directive.h"

/* The words after `omp`, without what stands in parentheses. */
StringList openmp_words(const char *text);

bool directive_is_openmp(const Directive *directive);

/* Whether it is OpenMP's, and has that clause. */
bool directive_has_openmp_clause(const Directive *directive, const char *clause);

#endif
