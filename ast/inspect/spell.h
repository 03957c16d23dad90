/* Pieces of the tree as the user would write them in C, for messages. */
#ifndef AST_SPELL_H
#define AST_SPELL_H

#include "ast/tree.h"

/* A long subscript or bound is given as `...`. */
const char *expr_spelling(const Expr *expr);
const char *type_spelling(const Type *type);

#endif
