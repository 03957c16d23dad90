/* Preprocessors leave macros in most pragmas alone. To expand them, the #define and #undef lines that -dD
 * kept are replayed to the preprocessor, with each pragma among them as plain text between two markers. */
#include "lexer/preprocess.h"

#include "lexer/spelling.h"
#include "support/names.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define BEGIN "__a2c_pragma_begin"
#define END "__a2c_pragma_end"
#define RESTORED "__a2c_pragma_restored_"
#define SPARED "__a2c_pragma_spared_"

/* The stretch of the text that an expansion replaces. */
typedef struct {
    const char *start, *end;
} Stretch;

typedef struct {
    bool (*is_directive_word)(const char *);
    NameMap macros;   /* name -> the rest of its definition */
    const char *file; /* in its quotes */
    long line;
    NameMap files;    /* the user's, once searched for pop_macro */
    NameMap restored; /* the macros that it names */
    Text replay;
    LIST(Stretch) pragmas;
} Expansion;

static const char *line_end(const char *line, const Text *text)
{
    const char *end = memchr(line, '\n', text->length - (size_t)(line - text->bytes));
    return end ? end : text->bytes + text->length;
}

/* What follows the # that starts a line; else nothing. */
static const char *after_hash(const char *line)
{
    line = skip_blanks(line);
    return *line == '#' ? skip_blanks(line + 1) : "";
}

bool text_has_directives(const Text *text)
{
    for (size_t at = 0; at < text->length;
         at = (size_t)(line_end(text->bytes + at, text) - text->bytes) + 1) {
        const char *pragma = after_word(after_hash(text->bytes + at), "pragma");
        if (pragma && resembles_directive(pragma))
            return true;
    }
    return false;
}

Text without_macros(const Text *text)
{
    Text result = {0};
    for (size_t at = 0; at < text->length;) {
        const char *line = text->bytes + at, *end = line_end(line, text);
        const char *defined = after_word(after_hash(line), "define");
        bool is_kept = defined
                           ? string_starts_with(defined, "__ST") || after_word(defined, "__GNUC_GNU_INLINE__")
                           : !after_word(after_hash(line), "undef");
        text_append_bytes(&result, line, is_kept ? (size_t)(end - line) : 0);
        text_append(&result, "\n");
        at = (size_t)(end - text->bytes) + 1;
    }
    return result;
}

static const char *macro_named(const Expansion *expansion, const char *name)
{
    return names_get(&expansion->macros, name, strlen(name));
}

static bool is_reserved(const Expansion *expansion, const char *word)
{
    static const char *const openmp[] = {"shared",   "schedule", "simd",    "single",  "master",
                                         "critical", "task",     "section", "ordered", "linear",
                                         "aligned",  "map",      "target"};
    for (int i = 0; i < COUNT_OF(openmp); i++)
        if (string_equal(word, openmp[i]))
            return true;
    return expansion->is_directive_word(word);
}

/* A macro such as `tile` or `min` keeps its meaning as a word of the directive where only such a word can
 * stand, unless it was plainly written for that place: it is empty, or starts with another such word. */
static bool is_spared(const Expansion *expansion, const char *word, const char *definition)
{
    const char *body = skip_blanks(definition);
    return is_reserved(expansion, word) && *body &&
           (*definition == '(' || !is_reserved(expansion, string_copy(body, word_length(body))));
}

/* Returns whether any macro is left to expand. */
static bool spare_words(const Expansion *expansion, const char *text, Text *spared)
{
    bool has_macro = false;
    int depth = 0;
    char previous = ' ';
    while (*text) {
        size_t length =
            *text == '"' || *text == '\'' ? (size_t)(skip_quoted(text) - text) : word_length(text);
        const char *word = string_copy(text, length ? length : 1);
        const char *definition = macro_named(expansion, word);
        text += strlen(word);
        bool is_label = depth == 1 && strchr("(,", previous) && *skip_blanks(text) == ':';
        if (definition && (depth == 0 || is_label) && is_spared(expansion, word, definition))
            text_append(spared, SPARED);
        else if (definition || (string_starts_with(word, "__") && string_ends_with(word, "__")))
            has_macro = true;
        text_append(spared, word);
        depth += (*word == '(') - (*word == ')');
        if (!isspace((unsigned char)*word))
            previous = *word;
    }
    return has_macro;
}

static void replay_pragma(Expansion *expansion, const char *pragma, const char *end)
{
    const char *rest = after_word(pragma, "acc");
    if (!rest)
        rest = after_word(pragma, "mint");
    /* clang always expands OpenMP's pragmas, and gcc does under -fopenmp. */
    if (!rest && !macro_named(expansion, "_OPENMP") && !macro_named(expansion, "__clang__"))
        rest = after_word(pragma, "omp");
    Text spared = {0};
    if (!rest || !spare_words(expansion, string_copy(rest, (size_t)(end - rest)), &spared))
        return;
    text_printf(&expansion->replay, "#line %ld %s\n" BEGIN " %s " END "\n", expansion->line, expansion->file,
                text_string(&spared));
    list_add(&expansion->pragmas, (Stretch){rest, end});
}

/* -dD does not show what `#pragma pop_macro` restores. From the file that holds one on, the macro is replayed
 * as a marker, so that a directive which needs it is refused rather than given a stale value. */
static void note_restored_macros(Expansion *expansion, const char *quoted_name)
{
    if (names_get(&expansion->files, quoted_name, strlen(quoted_name)))
        return;
    names_put(&expansion->files, quoted_name, expansion);
    SourceFile file = {.name = unquoted(quoted_name)};
    const char *line = NULL;
    for (int number = 1; (line = source_line(&file, number)); number++) {
        const char *pop = strstr(line, "pop_macro");
        const char *quote = pop && (*after_hash(line) || strstr(line, "_Pragma")) ? strchr(pop, '"') : NULL;
        if (quote)
            names_put(&expansion->restored, string_copy(quote + 1, word_length(quote + 1)), expansion);
    }
}

static void replay_definition(Expansion *expansion, const char *name, const char *end, bool is_defined)
{
    const char *word = string_copy(name, word_length(name));
    const char *rest = string_copy(name + strlen(word), (size_t)(end - name) - strlen(word));
    if (names_get(&expansion->restored, word, strlen(word))) {
        rest = string_format(" " RESTORED "%s", word);
        is_defined = true;
    }
    names_put(&expansion->macros, word, is_defined ? (void *)rest : NULL);
    text_printf(&expansion->replay, "#%s %s%s\n", is_defined ? "define" : "undef", word, rest);
}

static void replay_line(Expansion *expansion, const char *line, const char *end)
{
    const char *text = after_hash(line);
    const char *defined = after_word(text, "define");
    const char *name = defined ? defined : after_word(text, "undef");
    const char *pragma = after_word(text, "pragma");
    if (name) {
        replay_definition(expansion, name, end, defined != NULL);
    } else if (pragma) {
        replay_pragma(expansion, pragma, end);
    } else if (isdigit((unsigned char)*text)) {
        char *rest = NULL;
        expansion->line = strtol(text, &rest, 10) - 1;
        const char *file = skip_blanks(rest);
        if (*file == '"') {
            const char *flags = skip_quoted(file);
            expansion->file = string_copy(file, (size_t)(flags - file));
            if (flags <= end && !memchr(flags, '3', (size_t)(end - flags)))
                note_restored_macros(expansion, expansion->file);
        }
    }
    expansion->line++;
}

static void append_expanded(Text *result, const char *start, const char *end)
{
    for (; start < end; start++) {
        if (string_starts_with(start, SPARED))
            start += strlen(SPARED);
        text_append_bytes(result, *start == '\n' ? " " : start, 1);
    }
}

bool expand_pragmas(const Options *options, Diagnostics *diagnostics, bool (*is_directive_word)(const char *),
                    Text *text)
{
    Expansion expansion = {.is_directive_word = is_directive_word, .file = "", .line = 1};
    /* The replay would count from 0 again. As a plain name it draws an error. */
    text_append(&expansion.replay, "#undef __COUNTER__\n");
    for (size_t at = 0; at < text->length;) {
        const char *end = line_end(text->bytes + at, text);
        replay_line(&expansion, text->bytes + at, end);
        at = (size_t)(end - text->bytes) + 1;
    }
    Text expanded = {0};
    if (expansion.pragmas.count == 0)
        return true;
    if (!preprocess_bare(options, diagnostics, &expansion.replay, &expanded))
        return false;

    const char *restored = strstr(text_string(&expanded), RESTORED);
    if (restored) {
        restored += strlen(RESTORED);
        error_at(diagnostics, (Location){0},
                 "a directive uses the macro '%.*s', which '#pragma pop_macro' changes; that is not "
                 "supported, so give the directive a variable or another macro",
                 (int)word_length(restored), restored);
        return false;
    }
    Text result = {0};
    const char *copied = text->bytes;
    const char *cursor = text_string(&expanded);
    list_each (pragma, expansion.pragmas) {
        const char *start = strstr(cursor, BEGIN " ");
        cursor = start ? strstr(start, END) : NULL;
        if (!cursor) {
            error_at(diagnostics, (Location){0}, "a macro's arguments run past the end of the pragma '%.*s'",
                     (int)(pragma.end - pragma.start), pragma.start);
            return false;
        }
        text_append_bytes(&result, copied, (size_t)(pragma.start - copied));
        append_expanded(&result, start + strlen(BEGIN " "), cursor);
        copied = pragma.end;
    }
    text_append_bytes(&result, copied, text->length - (size_t)(copied - text->bytes));
    *text = result;
    return true;
}
