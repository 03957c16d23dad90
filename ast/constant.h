/* Constant expressions, folded as gcc folds them: floating arithmetic and hand-written offsetof count. */
#ifndef AST_CONSTANT_H
#define AST_CONSTANT_H

#include "ast/tree.h"

/* Whether it is an integer known at compile time, and if so which. */
bool constant_integer(const Expr *expr, int64_t *value);
/* Whether it is an integer or a real floating number known at compile time, and if so which. */
bool constant_real(const Expr *expr, long double *value);

#endif
