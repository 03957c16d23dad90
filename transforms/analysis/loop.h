/* Counted loops: `for (index = first; index comparison bound; index += step)` in any of its spellings. */
#ifndef ANALYSIS_LOOP_H
#define ANALYSIS_LOOP_H

#include "ast/directive.h"

/* The expressions are copies, so they stay valid when the loop is rewritten; copy them again to use them. */
typedef struct {
    Symbol *index; /* an integer or a pointer */
    Expr *first, *bound;
    Operator comparison;   /* <, <=, > or >=, with the index on the left */
    Expr *step;            /* a long: negative when counting down */
    int64_t constant_step; /* 0 when not constant */
} LoopShape;

/* Returns NULL if `loop` is counted: its header has that form, its body changes neither the index nor a
 * variable of the bound or step, and no jump leaves it. Otherwise returns why not. Memory that the bound
 * reads is left to dependence.h, as a read in every iteration. */
const char *loop_recognise(const Stmt *loop, LoopShape *shape);
/* The same, but a jump may leave it: the shape then tells the most that it can run. */
const char *loop_recognise_limits(const Stmt *loop, LoopShape *shape);
/* The one variable that the first clause of a `for` sets; else NULL. */
Symbol *loop_initialised_variable(const Stmt *loop);
/* Whether the loop has its own copy of the variable, as a private of its plan or as a directive's index. */
bool loop_privatises(const Stmt *loop, const Symbol *variable);
/* A long, never negative. */
Expr *loop_trip_count(const LoopShape *shape);
/* The index's value in the iteration with that number, counted from 0. */
Expr *loop_index_at(const LoopShape *shape, Expr *iteration);

#endif
