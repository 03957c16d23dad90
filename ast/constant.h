/* Constant expressions. */
#ifndef AST_CONSTANT_H
#define AST_CONSTANT_H

#include "ast/tree.h"

/* Whether it is an integer known at compile time, and if so which. */
bool constant_integer(const Expr *expr, int64_t *value);

#endif
