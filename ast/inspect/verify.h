/* The tree's invariants, checked between passes. */
#ifndef AST_VERIFY_H
#define AST_VERIFY_H

#include "ast/unit.h"

/* Ends with internal_error at the first node that breaks one. */
void verify_unit(const Unit *unit);

#endif
