/* Variables that live in memory from an allocator, which aligns it only as malloc does. */
#ifndef TARGETS_RUNTIME_ALIGNMENT_H
#define TARGETS_RUNTIME_ALIGNMENT_H

#include "ast/tree.h"

/* What its type needs, or its declaration asks for. */
int variable_alignment(const Symbol *variable);
/* How much to allocate for a variable of that many bytes, and where in such memory it then starts. */
Expr *room_to_align(const Symbol *variable, Expr *bytes);
Expr *aligned_start(const Symbol *variable, Expr *memory);

#endif
