/* Whether a loop's reductions, written or recognised, let its iterations change places. */
#ifndef REDUCTIONS_REDUCTION_RULES_H
#define REDUCTIONS_REDUCTION_RULES_H

#include "transforms/analysis/memory/effects.h"
#include "transforms/program/program.h"

/* Returns NULL, or why the loop must stay serial. A reduction takes the operator that the body uses.
 * `effects` are the body's. */
const char *judge_reductions(Program *program, Stmt *loop, const Effects *effects);
/* The constant that all assignments to the variable store, if there are some and they do; else NULL. */
Expr *only_constant_stored(Stmt *stmt, const Symbol *variable);
/* A test for the launcher that the loads which && and || might skip lie in device memory: the constant 1 if
 * there are none, and NULL if it cannot be built. */
Expr *skipped_loads_are_safe(const Nest *nest, Stmt *loop);
/* The same for the loads in any expressions of the nest. */
Expr *loads_are_safe(const Nest *nest, ExprList expressions);

#endif
