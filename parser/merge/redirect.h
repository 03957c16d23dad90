/* Points trees at the symbols, tags and members that survive a merge. */
#ifndef PARSER_MERGE_REDIRECT_H
#define PARSER_MERGE_REDIRECT_H

#include "parser/merge/identities.h"

/* A definition of what did not survive becomes a declaration of what did. */
void redirect_to_survivors(Stmt *root, const Identities *identities);

#endif
