/* Loops whose first iteration is a case of its own. */
#ifndef SCANS_PEELING_H
#define SCANS_PEELING_H

#include "ast/tree.h"

/* If the body tests for the first iteration, as in `i > 0 ? a[i - 1] : 0`: makes the loop start at the
 * second, without those tests, and returns the code of the first. Else returns NULL. */
Stmt *peel_first_iteration(Stmt *loop);

#endif
