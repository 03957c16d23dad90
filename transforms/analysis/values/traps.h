/* Whether a pure expression can be evaluated where, or when, the program would not have evaluated it. */
#ifndef VALUES_TRAPS_H
#define VALUES_TRAPS_H

#include "ast/tree.h"

/* False only if it gives some value whatever its variables hold. */
bool expr_may_trap(Expr *expr);
/* The same, for a caller that knows its loads to be safe. */
bool expr_may_trap_apart_from_loads(Expr *expr);

#endif
