/* Data actions, from clauses and for implicit data. */
#ifndef DATA_ACTIONS_H
#define DATA_ACTIONS_H

#include "transforms/analysis/memory/pointer_use.h"
#include "transforms/program/region.h"

/* For a copy of the variable, less what must not be done to a constant. NULL if that leaves nothing. */
DataAction *data_action_new(DataVerb verb, unsigned flags, const Expr *variable);
/* Adds one with DATA_IMPLICIT to the region, and returns it. */
DataAction *add_implicit_action(ComputeRegion *region, DataVerb verb, unsigned flags, const Expr *variable);
/* Those of its clauses. deviceptr has none. */
DataActionList data_actions_of(const Directive *directive);

/* The flags that say which way the pointer is followed. */
unsigned reach_flags(const PointerUse *use);
/* Under if_present, only its other uses tell an end pointer from the start of an absent neighbour. */
void data_action_note_direction(DataAction *action, Stmt *function_body);

Expr *data_flags_expr(unsigned flags);

/* The call that says how a pointer is about to be used. `first` and `count` are NULL where they are not
 * known. */
Stmt *region_follow(Symbol *region, unsigned flags, const char *name, Expr *pointer, Expr *first,
                    Expr *count);

#endif
