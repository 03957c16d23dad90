/* Whether accesses of one iteration may change places. */
#ifndef BAND_ALIASING_H
#define BAND_ALIASING_H

#include "transforms/schedules/band/band.h"

/* A test that no access of one list touches what an access of the other list writes. It is the constant 1
 * where that is proved, and NULL where it cannot be tested. */
Expr *accesses_apart(const Band *band, AccessList some, AccessList others);
/* The pointer parameter that it goes through directly; else NULL. */
Symbol *access_pointer_parameter(const Band *band, const Access *access);
bool access_is_in(const Access *access, Stmt *stmt);

#endif
