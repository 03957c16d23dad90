/* The arithmetic of a stencil. */
#ifndef STENCIL_COST_H
#define STENCIL_COST_H

#include "ast/tree.h"

/* Whether it is a constant that a division by is as cheap as a multiplication. */
bool is_power_of_two(const Expr *expr);

/* The arithmetic for one point, in multiply-adds or the time they take. */
int pattern_operations(Stmt *iteration);

#endif
