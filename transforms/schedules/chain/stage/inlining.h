/* Writes routines out in place, so that what they touch through their arguments can be seen:
 *
 *     s = flux(q[y][x], f);    ->    { const double *left = q[y][x]; ...; result = ...; } s = result;
 */
#ifndef STAGE_INLINING_H
#define STAGE_INLINING_H

#include "ast/tree.h"

/* It leaves alone the calls that it cannot move, and those that a pass can make as they are. It stops after
 * `most_nodes`. */
void inline_routines(Stmt *code, int most_nodes);

/* The function to write out for a call of `callee`, which may be a copy of it; NULL to leave the call. */
typedef Symbol *InlineChoice(Symbol *callee, void *context);
/* The same, for just the routines that are chosen. */
void inline_chosen_routines(Stmt *code, int most_nodes, InlineChoice *choose, void *context);

#endif
