/* What the compiler knows of the C library and the builtins. */
#ifndef AST_LIBRARY_H
#define AST_LIBRARY_H

#include "ast/tree.h"

/* Device code may call it without a `routine`: math, printf, assert, memcpy, acc_on_device and so on. */
bool library_runs_on_device(const Symbol *function);
/* Its result depends only on its arguments' values, and it has no effect (errno aside). */
bool library_is_pure(const Symbol *function);

#endif
