/* How values flow through the members and elements of a small object. */
#ifndef FLOW_PARTS_H
#define FLOW_PARTS_H

#include "ast/tree.h"

/* Each iteration of `loop` reads something of the automatic variable, but on no path a byte that it has not
 * written itself, and the variable's address goes nowhere but to functions that use it likewise.
 * `scope` holds all that can see the indices of the loops within; if it is NULL, those that are declared
 * outside `loop` may have any value. */
bool parts_are_written_first(Stmt *loop, const Symbol *variable, Stmt *scope);

#endif
