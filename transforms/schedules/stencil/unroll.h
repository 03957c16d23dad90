/* Unrolls short loops, so that their subscripts become an index plus a constant. */
#ifndef STENCIL_UNROLL_H
#define STENCIL_UNROLL_H

#include "ast/tree.h"

enum { LONGEST_UNROLLED = 27 };

/* Only those whose offsets are not of that form already. `body` is a kernel's, and stays a loop.
 * `constant_tables` is the Program's. */
void unroll_offset_loops(Stmt *body, const Map *constant_tables);
/* All of them. `body` is a block. */
void unroll_short_loops(Stmt *body, const Map *constant_tables);

#endif
