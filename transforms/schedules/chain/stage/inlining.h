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

#endif
