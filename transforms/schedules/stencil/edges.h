/* The cases of a stencil's body in which an index has just one value. */
#ifndef STENCIL_EDGES_H
#define STENCIL_EDGES_H

#include "transforms/analysis/values/loop.h"

/* The one value that the loop's index has where a comparison gives `truth`, as where x == n - 1, or x > 0
 * fails in a loop from 0. NULL if it may have several. */
Expr *index_pinned_by(const LoopShape *loop, const Expr *comparison, bool truth);

/* In such cases, rewrites fixed subscripts as the index plus a constant. `parameters` are the kernel's. */
void unpin_subscripts(Stmt *body, SymbolList parameters);

#endif
