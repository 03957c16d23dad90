/* Private copies of what a clause names, as declarations. */
#ifndef LOOPS_PRIVATES_H
#define LOOPS_PRIVATES_H

#include "ast/unit.h"

/* An array or a section as base[first:count] with a pointer for its base; any other variable as it is.
 * NULL, after an error, for a section that is not contiguous. */
Expr *variable_as_span(Unit *unit, Expr *variable);

/* An uninitialised automatic variable with the same name and type. */
Symbol *private_variable_like(const Symbol *variable);

/* Declares, in `out`, storage for `span` (from variable_as_span), makes `scope` use it, and returns it: an
 * array for a section. */
Symbol *declare_private_copy(Expr *span, Stmt *scope, StmtList *out);

/* Declares the variables of a private clause at the start of the statement in `slot`. */
void declare_privates(Unit *unit, ExprList variables, Stmt **slot);

/* Drops the declarations without initializer that nothing uses, so that loops become tightly nested. */
void drop_unused_declarations(Stmt *stmt);

#endif
