/* Routines that a pass can call on any values. */
#ifndef STAGE_TAME_H
#define STAGE_TAME_H

#include "ast/tree.h"

/* It touches only its own variables and what its arguments point to, and neither where it does so, nor how
 * long it runs, nor whether it traps depends on the values. */
bool routine_is_tame(const Symbol *routine);
/* It has a body here, and `bind` gives the device no other. */
bool routine_shows_its_body(const Symbol *routine);
/* A division or remainder of integers that some divisor would make trap. */
bool expr_divides_by_variable(const Expr *expr);

#endif
