/* What a loop's header and its plan say, without a look at what its body does. */
#ifndef SYNTAX_LOOP_PLANS_H
#define SYNTAX_LOOP_PLANS_H

#include "ast/tree.h"

/* The one variable that the first clause of a `for` sets; else NULL. */
Symbol *loop_initialised_variable(const Stmt *loop);

/* The variables of which the loop has its own copy, as privates of its plan or as a directive's index. */
SymbolList loop_private_variables(const Stmt *loop);

bool loop_privatises(const Stmt *loop, const Symbol *variable);

/* "loop i" */
const char *loop_title(const Stmt *loop);

bool loop_reduces(const Stmt *loop, const Symbol *variable);

bool loop_reduces_part_of(const Stmt *loop, const Symbol *variable);

/* The `for` that is the only statement of this one, or NULL. */
Stmt *tightly_nested_loop(const Stmt *loop);

/* Whether `inner`, which is counted, starts, ends and steps alike whatever `index` is. */
bool loop_ignores(const Stmt *inner, const Symbol *index);

/* How many loops lie within each other in it, at most. */
int nest_depth(const Stmt *stmt);

bool stmt_is_parallel_loop(const Stmt *stmt);

bool stmt_holds_parallel_loop(Stmt *stmt);

/* The loop, and those that are collapsed into it. */
StmtList collapsed_loops(Stmt *loop);

void make_loops_serial(Stmt *stmt);

/* As loop_initialised_variable, with the value that it gets. */
Symbol *loop_initialisation(const Stmt *loop, Expr **first);

#endif
