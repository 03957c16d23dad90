/* What is left over in an iteration when its accesses have been replaced. */
#ifndef VALUES_UNUSED_H
#define VALUES_UNUSED_H

#include "ast/tree.h"

/* Removes the scalars that nothing reads, with all that sets them. */
void remove_unused_variables(Stmt **body);

#endif
