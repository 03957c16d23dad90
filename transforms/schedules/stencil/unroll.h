/* Unrolls the short loops whose offsets are not an index plus a constant. */
#ifndef STENCIL_UNROLL_H
#define STENCIL_UNROLL_H

#include "ast/tree.h"

/* `body` is a kernel's, and stays a loop. `constant_tables` is the Program's. */
void unroll_offset_loops(Stmt *body, const Map *constant_tables);

#endif
