/* <immintrin.h> alone defines thousands of inline functions, in whatever dialect its compiler has that year.
 * Those in system headers that nothing mentions are dropped unread: they cost no time and draw no errors. */
#include "lexer/lexer.h"

#include "lexer/token_kinds.h"
#include "support/names.h"

#include <string.h>

typedef struct Inline {
    int first, end; /* its tokens */
    bool is_used;
    struct Inline *namesake;
} Inline;

typedef struct {
    TokenList tokens;
    NameMap by_name;
    LIST(Inline *) all;
    LIST(Inline *) used;
} Inlines;

/* The index after the declaration or definition that starts at `first`. Notes it if it may be dropped. */
static int pass_external(Inlines *inlines, int first)
{
    const Token *tokens = inlines->tokens.items;
    const char *name = NULL;
    bool is_inline = false;
    bool is_plain = tokens[first].location.file->is_system && tokens[first - 1].kind != TOKEN_PRAGMA;
    int depth = 0;
    int i = first;
    for (; tokens[i].kind != TOKEN_END; i++) {
        int kind = tokens[i].kind;
        if (depth == 0 && !name && kind == TOKEN_IDENTIFIER && tokens[i + 1].kind == '(')
            name = tokens[i].text;
        is_inline |= depth == 0 && kind == TOKEN_STORAGE && tokens[i].detail == SPECIFIER_INLINE;
        if (kind == TOKEN_PRAGMA || (depth == 0 && kind == '{' && tokens[i - 1].kind != ')'))
            is_plain = false;
        depth += (kind == '{') - (kind == '}');
        if (depth <= 0 && (kind == ';' || kind == '}' || kind == TOKEN_PRAGMA))
            break;
    }
    if (is_plain && is_inline && name && tokens[i].kind == '}') {
        Inline *function = NEW(Inline);
        *function = (Inline){first, i + 1, false, names_get(&inlines->by_name, name, strlen(name))};
        names_put(&inlines->by_name, name, function);
        list_add(&inlines->all, function);
    }
    return i + 1;
}

static void note_mentions(Inlines *inlines, const Token *token, const Token *end)
{
    for (; token < end; token++) {
        if (token->attributes)
            note_mentions(inlines, token->attributes->items,
                          token->attributes->items + token->attributes->count);
        if (token->words)
            note_mentions(inlines, token->words->items, token->words->items + token->words->count);
        if (token->kind != TOKEN_IDENTIFIER)
            continue;
        for (Inline *function = names_get(&inlines->by_name, token->text, strlen(token->text));
             function && !function->is_used; function = function->namesake) {
            function->is_used = true;
            list_add(&inlines->used, function);
        }
    }
}

void drop_unused_inlines(TokenList *tokens)
{
    Inlines inlines = {.tokens = *tokens};
    Token *items = tokens->items;
    for (int next = 1; next < tokens->count;)
        next = pass_external(&inlines, next);
    if (inlines.all.count == 0)
        return;

    int next = 0;
    list_each (function, inlines.all) {
        note_mentions(&inlines, items + next, items + function->first);
        next = function->end;
    }
    note_mentions(&inlines, items + next, items + tokens->count);
    list_each (function, inlines.used)
        note_mentions(&inlines, items + function->first, items + function->end);

    int kept = 0;
    for (int i = 0, number = 0; i < tokens->count; i++) {
        number += number < inlines.all.count && i == inlines.all.items[number]->end;
        const Inline *function = number < inlines.all.count ? inlines.all.items[number] : NULL;
        if (!function || function->is_used || i < function->first)
            items[kept++] = items[i];
    }
    tokens->count = kept;
}
