#include "transforms/analysis/syntax/omp_words.h"

#include "lexer/spelling.h"

StringList openmp_words(const char *text)
{
    StringList words = {0};
    int depth = 0;
    for (const char *at = after_word(text, "omp"); at && *at;) {
        size_t length = word_length(at);
        if (length && !depth)
            list_add(&words, string_copy(at, length));
        depth += (*at == '(') - (*at == ')');
        at += length ? length : 1;
    }
    return words;
}

bool directive_is_openmp(const Directive *directive)
{
    return after_word(directive->text, "omp") != NULL;
}

bool directive_has_openmp_clause(const Directive *directive, const char *clause)
{
    StringList words = openmp_words(directive->text);
    list_each (word, words)
        if (string_equal(word, clause))
            return true;
    return false;
}
