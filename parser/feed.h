/* Hands tokens to the grammar, and deals with syntax errors. */
#ifndef PARSER_FEED_H
#define PARSER_FEED_H

#include "parser/context.h"

struct Feed {
    Parser *parser;
    const Token *next, *end;
    bool wants_statement;  /* a label or a construct was just read */
    const Token *offender; /* of the last syntax error */
    bool lacks_semicolon;  /* and whether that is all that was wrong */
    const Token *resumed;  /* where the last recovery went on */

    /* The result of parsing a fragment. */
    Expr *expression;
    Type *type;
};

/* Parses the tokens as the phrase that the TOKEN_START_ kind names. Returns whether their syntax was right.
 */
bool parse_fragment(Parser *parser, int start, const Token *tokens, int count, Feed *feed);

int feed_token(Feed *feed, Span *span);
int classify_name(const Parser *parser, const Token *name);
/* `expected` holds the grammar's names for the tokens that could have stood there. */
void feed_report(Feed *feed, const Token *offender, StringList expected);
/* Skips the rest of the declaration or statement that starts at `first`. Returns whether parsing can go on.
 */
bool feed_recover(Feed *feed, const Token *first);

#endif
