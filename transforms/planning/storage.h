/* What team_storage.c does for a finished routine. */
#ifndef PLANNING_STORAGE_H
#define PLANNING_STORAGE_H

#include "ast/unit.h"

/* Moves all but the smallest local arrays off the stack, which has to hold a frame for each level. */
void place_storage_of_recursion(Unit *unit, Symbol *routine);

#endif
