/* For rewrites that move a part of an expression into statements before it. */
#ifndef STAGE_LIFTING_H
#define STAGE_LIFTING_H

#include "ast/tree.h"

/* Calls `rewrite` for each statement within the code, from the inside out, but for those in loops' headers,
 * those that give a statement expression its value, and those that point into an object without a name. */
void rewrite_statements(Stmt *code, void (*rewrite)(Stmt **slot, void *context), void *context);
/* Whether one of its operands runs only after another, or not at all, and so must stay where it is. */
bool holds_operands_in_place(const Expr *expr);

#endif
