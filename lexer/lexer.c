/* Drives the scanner: follows line markers, learns the dialect from #define lines, and turns each pragma into
 * one token that holds its words. */
#include "lexer/lexer.h"

#include "lexer/spelling.h"
#include "lexer/token_kinds.h"
#include "support/names.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name; /* may be NULL */
    int pack;
} SavedPack;

typedef struct {
    Diagnostics *diagnostics;
    Dialect *dialect;
    bool has_sources;
    NameMap files;
    Location place;
    const char *line_start;
    int pack;
    LIST(SavedPack) saved_packs;
} Lexer;

enum { LARGEST_PACK = 16, LAST_LINE = INT_MAX / 2 };

static TokenList scan(Lexer *lexer, const char *text, size_t length, bool in_pragma);

static SourceFile *file_named(Lexer *lexer, const char *name, bool is_system)
{
    /* The first marker decides: gcc also flags the expansions of system macros in a user's file. */
    SourceFile *file = names_get(&lexer->files, name, strlen(name));
    if (!file) {
        file = NEW(SourceFile);
        *file = (SourceFile){.name = name, .is_system = is_system, .is_loaded = !lexer->has_sources};
        names_put(&lexer->files, name, file);
    }
    return file;
}

/* 12 "name" flags */
static void follow_line_marker(Lexer *lexer, const char *text)
{
    char *rest = NULL;
    unsigned long line = strtoul(text, &rest, 10);
    lexer->place.line = (int)(line < LAST_LINE ? line : LAST_LINE) - 1;
    const char *cursor = skip_blanks(rest);
    if (*cursor == '"')
        lexer->place.file = file_named(lexer, unquoted(cursor), strstr(skip_quoted(cursor), " 3") != NULL);
}

/* Predefined macros stand in files such as <built-in>. */
static void learn_dialect(const Lexer *lexer, const char *definition)
{
    if (*lexer->place.file->name != '<')
        return;
    Dialect *dialect = lexer->dialect;
    const char *version = after_word(definition, "__STDC_VERSION__");
    if (version)
        dialect->version = strtol(version, NULL, 10);
    else if (after_word(definition, "__STDC_HOSTED__") && dialect->version == VERSION_UNSTATED)
        dialect->version = 0;
    else if (after_word(definition, "__STRICT_ANSI__"))
        dialect->is_strict = true;
    else if (after_word(definition, "__GNUC_GNU_INLINE__"))
        dialect->has_gnu_inline = true;
}

static void pop_pack(Lexer *lexer, const char *name)
{
    while (lexer->saved_packs.count > 0) {
        SavedPack saved = lexer->saved_packs.items[--lexer->saved_packs.count];
        lexer->pack = saved.pack;
        if (!name || (saved.name && string_equal(name, saved.name)))
            return;
    }
}

/* pack(), pack(n), pack(push [, name] [, n]) or pack(pop [, name]) */
static void follow_pack(Lexer *lexer, TokenList words)
{
    const char *action =
        words.count > 2 && words.items[2].kind == TOKEN_IDENTIFIER ? words.items[2].text : "";
    const char *name = NULL;
    long pack = *action ? lexer->pack : 0;
    for (int i = *action ? 3 : 2; i < words.count; i++)
        if (words.items[i].kind == TOKEN_NUMBER)
            pack = strtol(words.items[i].text, NULL, 0);
        else if (words.items[i].kind == TOKEN_IDENTIFIER)
            name = words.items[i].text;
    if (pack > LARGEST_PACK || (pack & (pack - 1))) {
        error_at(lexer->diagnostics, words.items[0].location, "'#pragma pack' takes 1, 2, 4, 8 or 16");
        return;
    }
    if (string_equal(action, "push"))
        list_add(&lexer->saved_packs, (SavedPack){name, lexer->pack});
    lexer->pack = (int)pack;
    if (string_equal(action, "pop"))
        pop_pack(lexer, name);
}

static bool is_kept_pragma(const char *text)
{
    static const char *const hints[] = {"ivdep",    "unroll",       "novector",    "target",
                                        "optimize", "push_options", "pop_options", "reset_options"};
    const char *hint = after_word(text, "GCC");
    for (int i = 0; hint && i < COUNT_OF(hints); i++)
        if (after_word(hint, hints[i]))
            return true;
    return after_word(text, "omp") || after_word(text, "weak") || resembles_directive(text);
}

static void read_pragma(Lexer *lexer, TokenList *tokens, Token pragma, const char *text)
{
    size_t length = strlen(text);
    while (length > 0 && isspace((unsigned char)text[length - 1]))
        length--;
    if (after_word(text, "redefine_extname") || after_word(text, "scalar_storage_order") ||
        after_word(text, "ms_struct"))
        error_at(lexer->diagnostics, pragma.location, "'#pragma %.*s' is not supported",
                 (int)word_length(text), text);
    bool is_pack = after_word(text, "pack") != NULL;
    if (!is_pack && !is_kept_pragma(text))
        return;

    Lexer inner = *lexer;
    inner.place.column = pragma.location.column + (int)(text - pragma.text);
    TokenList words = scan(&inner, text, length, true);
    if (is_pack) {
        follow_pack(lexer, words);
        return;
    }
    list_insert(&words, 0, (Token){.text = "pragma", .location = pragma.location});
    list_insert(&words, 0, (Token){.text = "#", .location = pragma.location});
    align_columns(words.items, words.count);
    pragma.kind = TOKEN_PRAGMA;
    pragma.location = words.items[0].location;
    pragma.text = string_copy(text, length);
    pragma.words = arena_copy(&(TokenList){words.items + 2, words.count - 2, 0}, sizeof(TokenList));
    mark_keywords(*pragma.words, lexer->dialect);
    list_add(tokens, pragma);
}

/* The line's text lives only until the next token. */
static void read_hash_line(Lexer *lexer, TokenList *tokens, Token line)
{
    const char *text = skip_blanks(strchr(line.text, '#') + 1);
    const char *rest = NULL;
    if (isdigit((unsigned char)*text))
        follow_line_marker(lexer, text);
    else if ((rest = after_word(text, "line")))
        follow_line_marker(lexer, rest);
    else if ((rest = after_word(text, "define")))
        learn_dialect(lexer, rest);
    else if ((rest = after_word(text, "pragma")))
        read_pragma(lexer, tokens, line, rest);
    else if (*text && !after_word(text, "undef") && !after_word(text, "ident") && !after_word(text, "sccs"))
        error_at(lexer->diagnostics, line.location, "stray '#' in the program");
}

static void count_lines(Lexer *lexer, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if (text[i] == '\n') {
            lexer->place.line++;
            lexer->line_start = text + i + 1;
        }
}

/* The preprocessor may spell one name with UTF-8 or with universal character names. */
static const char *identifier_spelling(const char *text, size_t length)
{
    if (!memchr(text, '\\', length))
        return string_copy(text, length);
    Text name = {0};
    while (*text)
        if (*text == '\\')
            append_utf8(&name, read_escape(&text).value);
        else
            text_append_bytes(&name, text++, 1);
    return text_string(&name);
}

static void report_stray(const Lexer *lexer, Token token)
{
    if (token.kind != LEXEME_OPEN_QUOTE && isgraph((unsigned char)*token.text))
        error_at(lexer->diagnostics, token.location, "stray '%c' in the program", *token.text);
    else if (token.kind != LEXEME_OPEN_QUOTE)
        error_at(lexer->diagnostics, token.location, "stray byte 0x%02X in the program", *token.text);
    else if (*token.text == '/')
        error_at(lexer->diagnostics, token.location, "this comment never ends");
    else
        error_at(lexer->diagnostics, token.location, "missing terminating %c character",
                 *strpbrk(token.text, "'\""));
}

/* Finishes the tokens from `first` on, which share a line, and leaves out those that are none. */
static void finish_line(const Lexer *lexer, TokenList *tokens, int first, bool in_pragma)
{
    if (!in_pragma && first < tokens->count)
        align_columns(tokens->items + first, tokens->count - first);
    int kept = first;
    for (int i = first; i < tokens->count; i++)
        if (tokens->items[i].kind > 0)
            tokens->items[kept++] = tokens->items[i];
        else
            report_stray(lexer, tokens->items[i]);
    tokens->count = kept;
}

/* A unit's tokens outweigh its tree and die with the parse, so their list grows outside the arena. */
static void make_room(TokenList *tokens)
{
    enum { SPARE = 3 }; /* for the next token, and the two that enclose the stream */
    if (tokens->count + SPARE <= tokens->capacity)
        return;
    tokens->capacity += (tokens->capacity / 2) + SPARE;
    Token *grown = realloc(tokens->items, (size_t)tokens->capacity * sizeof *grown);
    if (!grown)
        internal_error("out of memory for tokens");
    tokens->items = grown;
}

void release_tokens(TokenList tokens)
{
    free(tokens.items);
}

static TokenList scan(Lexer *lexer, const char *text, size_t length, bool in_pragma)
{
    TokenList tokens = {0};
    Token token = {0};
    void *scanner = scanner_open(text, length, &lexer->line_start);
    int first_of_line = 0;
    for (size_t token_length = 0; (token_length = scanner_next(scanner, &token)) > 0;) {
        if (!in_pragma)
            make_room(&tokens);
        token.location = lexer->place;
        token.location.column += (int)(token.text - lexer->line_start);
        if (token.kind == LEXEME_NEWLINE || token.kind == LEXEME_COMMENT) {
            finish_line(lexer, &tokens, first_of_line, in_pragma);
            count_lines(lexer, token.text, token_length);
            first_of_line = tokens.count;
        } else if (token.kind == LEXEME_HASH_LINE) {
            read_hash_line(lexer, &tokens, token);
            first_of_line = tokens.count;
        } else {
            token.text = token.kind == TOKEN_IDENTIFIER ? identifier_spelling(token.text, token_length)
                                                        : string_copy(token.text, token_length);
            if (token.kind == '}')
                token.detail = (short)lexer->pack;
            list_add(&tokens, token);
        }
    }
    finish_line(lexer, &tokens, first_of_line, in_pragma);
    scanner_close(scanner);
    return tokens;
}

TokenList tokenise(const char *name, const char *text, size_t length, bool has_sources, Dialect *dialect,
                   Diagnostics *diagnostics)
{
    Lexer lexer = {.diagnostics = diagnostics, .dialect = dialect, .has_sources = has_sources};
    lexer.place = (Location){file_named(&lexer, name, false), 1, 1};
    Location start = lexer.place;
    TokenList tokens = scan(&lexer, text, length, false);
    make_room(&tokens);
    Location end = tokens.count > 0 ? list_last(tokens).location : start;
    list_add(&tokens, (Token){.kind = TOKEN_END, .text = "", .location = end});
    list_insert(&tokens, 0, (Token){.kind = TOKEN_START_UNIT, .text = "", .location = start});
    mark_keywords(tokens, dialect);
    lift_attributes(&tokens, diagnostics);
    drop_unused_inlines(&tokens);
    return tokens;
}
