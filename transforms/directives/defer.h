/* What defer_waits found out about a region. */
#ifndef DIRECTIVES_DEFER_H
#define DIRECTIVES_DEFER_H

#include "ast/tree.h"

/* NULL if the compute construct can run inside a host loop that puts off its waits; else the one thing that
 * prevents it. */
const char *region_not_deferred(const Stmt *compute);

#endif
