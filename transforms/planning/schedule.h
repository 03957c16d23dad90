/* From a kernel to its launcher's body: the checks at launch, and the choice of a schedule. */
#ifndef PLANNING_SCHEDULE_H
#define PLANNING_SCHEDULE_H

#include "ast/edit/clone.h"
#include "transforms/planning/kernel.h"

/* The kernel's loops may still be undecided. */
Stmt *schedule_kernel(Kernel *kernel);

/* A kernel with its own copy of the body, in which `substitution` (which may be NULL) is made. */
Kernel *kernel_variant(const Kernel *kernel, Substitution *substitution);

/* If the kernel indexes pointer tables: a variant that takes them as arrays, the test that they are laid out
 * like that, and the declarations that each of the two needs before it. Else NULL. */
typedef struct {
    Kernel *kernel;
    StmtList before_test, before_launch;
    Expr *test;
} FlatVariant;
FlatVariant *flatten_tables(const Kernel *kernel);

#endif
