/* What the types of two accesses say about whether they can touch the same memory (C11 6.5p7). */
#ifndef MEMORY_TYPES_H
#define MEMORY_TYPES_H

#include "ast/unit.h"

/* Reads from the unit's flags and attributes whether its types can be trusted. Until then they are. */
void aliasing_rules_from(const Unit *unit);
bool types_are_trusted(void);

bool types_may_alias(Type *a, Type *b);
/* Also knows that a union's members overlap, and that a struct's do not. */
bool lvalues_may_alias(const Expr *a, const Expr *b);
bool lvalue_is_in_union(const Expr *lvalue);
/* False for a part of a packed struct, or under a typedef that lowers alignment: no plain pointer or
 * reference to it can be used. */
bool lvalue_is_aligned(const Expr *lvalue);
/* The same, for all the parts of such an object. */
bool type_is_aligned_throughout(Type *type);
/* Whether an access of this type could touch a pointer, or a part of one. */
bool type_may_alias_pointer(Type *type);

#endif
