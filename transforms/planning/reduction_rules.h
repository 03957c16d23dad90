/* Whether a loop's reductions, written or recognised, let its iterations change places. */
#ifndef PLANNING_REDUCTION_RULES_H
#define PLANNING_REDUCTION_RULES_H

#include "ast/unit.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/trace/nest.h"

/* Returns NULL, or why the loop must stay serial. A reduction takes the operator that the body uses.
 * `effects` are the body's; `recognised` are the variables that no clause names. */
const char *judge_reductions(Unit *unit, Stmt *loop, const Effects *effects, SymbolList recognised);
/* The constant that all assignments to the variable store, if there are some and they do; else NULL. */
Expr *only_constant_stored(Stmt *stmt, const Symbol *variable);
/* A test for the launcher that the loads which && and || might skip lie in device memory: the constant 1 if
 * there are none, and NULL if it cannot be built. */
Expr *skipped_loads_are_safe(const Nest *nest, Stmt *loop);

#endif
