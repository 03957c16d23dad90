/* The front end's steps, in order. */
#include "parser/parser.h"

#include "ast/edit/wrapping.h"
#include "lexer/lexer.h"
#include "lexer/preprocess.h"
#include "parser/c/declarations.h"
#include "parser/c/inline_addresses.h"
#include "parser/directives/directives.h"
#include "parser/grammar/feed.h"
#include "parser/grammar/grammar.tab.h"

#include <string.h>

void parse_text(Unit *unit, const char *preprocessed, size_t length)
{
    Parser parser = {.parse_fragment = parse_fragment,
                     .unit = unit,
                     .diagnostics = unit->diagnostics,
                     .dialect = {.version = VERSION_UNSTATED}};
    type_flip_char(unit->options.semantics.flips_char);
    const char *name = unit->options.input ? unit->options.input : "<text>";
    TokenList tokens =
        tokenise(name, preprocessed, length, !unit->preprocessed, &parser.dialect, unit->diagnostics);
    parser.file_scope = scope_open_block(&parser);
    declare_builtin_types(&parser);

    Feed feed = {.parser = &parser, .next = tokens.items, .end = &list_last(tokens)};
    if (grammar_parse(&feed, &parser) == 0)
        finish_unit(&parser);
    unit->root = stmt_sequence(parser.file_scope->statements);
    if (!diagnostics_error_count(unit->diagnostics)) {
        point_to_external_definitions(unit->root);
        bind_pragmas_to_functions(unit->root);
    }
    if (!diagnostics_error_count(unit->diagnostics) && unit->options.semantics.wraps)
        make_signed_arithmetic_wrap(unit->root);
    release_tokens(tokens);
}

static void parse_from_disk(Unit *unit)
{
    Text text = {0};
    bool is_read = preprocess(&unit->options, unit->diagnostics, &text);
    if (is_read)
        warn_of_lost_pragmas(unit->diagnostics, unit->options.input, &text, true);
    if (is_read && expand_pragmas(&unit->options, unit->diagnostics, is_directive_word, &text))
        parse_text(unit, text_string(&text), text.length);
    else
        unit->root = stmt_sequence(NO_STMTS);
}

void parse_unit(Unit *unit)
{
    list_each (file, unit->files)
        if (!file->root->statements.count)
            parse_unit(file);
    if (unit->preprocessed)
        parse_text(unit, unit->preprocessed, strlen(unit->preprocessed));
    else if (!unit->files.count)
        parse_from_disk(unit);
}

const char *self_contained_text(const Options *options, Text preprocessed)
{
    if (!expand_pragmas(options, diagnostics_new(stderr), is_directive_word, &preprocessed))
        return NULL;
    Text text = without_macros(&preprocessed);
    return text_string(&text);
}
