/* Calls of small functions, written out in place. */
#ifndef VALUES_EXPANSION_H
#define VALUES_EXPANSION_H

#include "ast/tree.h"

/* For a direct call of a function that only returns a pure expression, with pure arguments: a copy of that
 * expression with the arguments put in. Else NULL. */
Expr *call_expansion(const Expr *call);
/* Expands such calls from the inside out, until their arguments grow long. */
void expand_calls(Stmt *code);

#endif
