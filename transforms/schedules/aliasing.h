/* Whether accesses of one iteration may change places, and the launch checks that come of asking.
 * A condition is an expression for the launcher; NULL means that there is nothing to check. */
#ifndef SCHEDULES_ALIASING_H
#define SCHEDULES_ALIASING_H

#include "transforms/schedules/band.h"

/* A test that no access of one list touches what an access of the other list writes. It is the constant 1
 * where that is proved, and NULL where it cannot be tested. */
Expr *accesses_apart(const Band *band, AccessList some, AccessList others);
/* The pointer parameter that it goes through directly; else NULL. */
Symbol *access_pointer_parameter(const Band *band, const Access *access);
bool access_is_in(const Access *access, Stmt *stmt);

/* Leaves out an operand that is NULL, true, or already part of the other. */
Expr *condition_and(Expr *a, Expr *b);
/* `launch` if the condition holds, else the kernel's fallback. */
Stmt *launch_if(Kernel *kernel, Expr *condition, Stmt *launch);
/* What --report adds for that. */
const char *condition_remark(const Expr *condition);

#endif
