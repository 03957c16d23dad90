/* Takes __attribute__((...)) and [[...]] out of a token stream; see Token.attributes. */
#include "lexer/lexer.h"

#include "lexer/token_kinds.h"

/* The index of the bracket that closes the one at `open`, or -1. */
static int closing_bracket(TokenList tokens, int open)
{
    int depth = 0;
    for (int i = open; i < tokens.count; i++) {
        int kind = tokens.items[i].kind;
        depth += (kind == '(' || kind == '[') - (kind == ')' || kind == ']');
        if (depth == 0)
            return i;
    }
    return -1;
}

static bool starts_pair(TokenList tokens, int index, int bracket)
{
    return index + 1 < tokens.count && tokens.items[index].kind == bracket &&
           tokens.items[index + 1].kind == bracket;
}

void lift_attributes(TokenList *tokens, Diagnostics *diagnostics)
{
    TokenList *lifted = NULL;
    int kept = 0;
    for (int i = 0; i < tokens->count; i++) {
        Token token = tokens->items[i];
        bool is_gnu = token.kind == TOKEN_ATTRIBUTE;
        if (token.kind == TOKEN_EXTENSION)
            continue;
        if (!is_gnu && !starts_pair(*tokens, i, '[')) {
            token.attributes = lifted;
            lifted = NULL;
            tokens->items[kept++] = token;
            continue;
        }
        int open = i + is_gnu;
        int close = starts_pair(*tokens, open, is_gnu ? '(' : '[') ? closing_bracket(*tokens, open + 1) : -1;
        if (close < 0 || !starts_pair(*tokens, close, is_gnu ? ')' : ']')) {
            error_at(diagnostics, token.location, "an attribute must stand between %s",
                     is_gnu ? "'((' and '))'" : "'[[' and ']]'");
            tokens->items[kept++] = list_last(*tokens);
            break;
        }
        if (!lifted)
            lifted = NEW(TokenList);
        for (i = open + 2; i < close; i++)
            list_add(lifted, tokens->items[i]);
        list_add(lifted, (Token){.kind = ',', .text = ",", .location = tokens->items[i++].location});
    }
    tokens->count = kept;
}
