/* How values flow through scalar variables. Each answer errs on the side that forbids a transformation. */
#ifndef FLOW_SCALARS_H
#define FLOW_SCALARS_H

#include "ast/tree.h"

/* Some path through `stmt` may read the value that the variable had before it. */
bool scalar_is_read_first(Stmt *stmt, const Symbol *variable);
/* Every path that reaches the end of `stmt`, or leaves it by `continue`, has assigned the variable. */
bool scalar_is_always_written(Stmt *stmt, const Symbol *variable);
/* Some path from the end of `stmt` to the end of `scope`, which contains it, may read the value that `stmt`
 * left: around the loops of `scope` too. `is_read_at_end` says whether anyone does after `scope`, or in a
 * function that is not defined here. */
bool scalar_is_live_after(Stmt *scope, const Stmt *stmt, const Symbol *variable, bool is_read_at_end);

#endif
