/* Arrays and structs that only hold an iteration's intermediate values, and so can be made private to it. */
#ifndef DEPENDENCE_SCRATCH_H
#define DEPENDENCE_SCRATCH_H

#include "ast/tree.h"
#include "support/map.h"

/* The iterations of `loop` use the same elements of the array, and none reads one that it has not written
 * itself. This says nothing of what is read after the loop. */
bool array_is_private(Stmt *loop, const Symbol *array);
/* Either that, or flow/parts.h shows the same of a small variable of any type. */
bool object_is_private(Stmt *loop, const Symbol *variable);
/* Every use in `scope`, clauses aside, lies in a loop of which that holds, and which is not around `loop` or
 * the loop that it is a copy of. So nothing in `scope` reads what `loop` leaves. `proved` starts empty, and
 * keeps what one question has shown for the next. */
bool object_is_only_scratch(Stmt *scope, const Stmt *loop, const Symbol *variable, Map *proved);

#endif
