/* Structs that a region uses member by member. */
#ifndef DATA_STRUCT_PARTS_H
#define DATA_STRUCT_PARTS_H

#include "transforms/program/region.h"

/* Gives each member its own address, and an implicit action, where the program maps a struct's members one by
 * one. `definitions` gets what the device's version starts with. */
void address_members_separately(ComputeRegion *region, StmtList *definitions);

/* Copies of the different members, s.a.b or p->a.b, through which the body uses a `root` of s or p. Empty if
 * it also uses the root in another way, or a bit-field, or if the root is a deviceptr. */
ExprList region_members_used(const ComputeRegion *region, Symbol *root);

#endif
