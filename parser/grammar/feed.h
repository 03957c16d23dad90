/* Hands tokens to the grammar, and deals with syntax errors. */
#ifndef PARSER_GRAMMAR_FEED_H
#define PARSER_GRAMMAR_FEED_H

#include "parser/state/context.h"

struct Feed {
    Parser *parser;
    const Token *next, *end;
    bool wants_statement;  /* a label or a construct was just read */
    const Token *offender; /* of the last syntax error */
    bool lacks_semicolon;  /* and whether that is all that was wrong */
    const Token *resumed;  /* where the last recovery went on */
    Fragment fragment;
};

/* For Parser.parse_fragment. */
Fragment parse_fragment(Parser *parser, int start, const Token *tokens, int count);

int feed_token(Feed *feed, Span *span);
int classify_name(const Parser *parser, const Token *name);
/* `expected` holds the grammar's names for the tokens that could have stood there. */
void feed_report(Feed *feed, const Token *offender, StringList expected);
/* Skips the rest of the declaration or statement that starts at `first`. Returns whether parsing can go on.
 */
bool feed_recover(Feed *feed, const Token *first);

#endif
