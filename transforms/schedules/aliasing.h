/* Whether accesses of one iteration may change places, and the launch checks that come of asking. */
#ifndef SCHEDULES_ALIASING_H
#define SCHEDULES_ALIASING_H

#include "transforms/schedules/band.h"

/* A test that no access of one list touches what an access of the other list writes. It is the constant 1
 * where that is proved, and NULL where it cannot be tested. */
Expr *accesses_apart(const Band *band, AccessList some, AccessList others);
/* The pointer parameter that it goes through directly; else NULL. */
Symbol *access_pointer_parameter(const Band *band, const Access *access);
bool access_is_in(const Access *access, Stmt *stmt);

/* `launch` if the condition holds, else the kernel's fallback. */
Stmt *launch_if(Kernel *kernel, Expr *condition, Stmt *launch);
/* What --report adds for that. */
const char *condition_remark(const Expr *condition);

#endif
