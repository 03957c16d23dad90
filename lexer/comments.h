/* The user's comments, which the preprocessor drops, read again from the source files. */
#ifndef LEXER_COMMENTS_H
#define LEXER_COMMENTS_H

#include "ast/unit.h"

/* Gives each comment to the statement that it precedes or whose line it ends. Runs right after parsing. */
void attach_comments(Unit *unit);

#endif
