/* Counted loops: `for (index = first; index comparison bound; index += step)` in any of its spellings. */
#ifndef VALUES_LOOP_H
#define VALUES_LOOP_H

#include "transforms/analysis/algebra/interval.h"

/* No loop lives to run 2^52 iterations, so one with a short step ends within 2^61 of its start. */
#define MOST_TRIPS (INT64_C(1) << 52)
enum { LONGEST_SHORT_STEP = 512 };

/* The expressions are copies, so they stay valid when the loop is rewritten; copy them again to use them. */
typedef struct {
    Symbol *index; /* an integer or a pointer */
    Expr *first, *bound;
    Operator comparison; /* <, <=, > or >=, with the index on the left; or !=, if it is not steady */
    Expr *step;          /* a long, or as wide as the index: negative when counting down */
    /* The index goes straight towards the bound, and stops at it. Any other may wrap around on its way, so
     * that only loop_trip_count and loop_index_at tell its values. They differ from each other all the same.
     */
    bool is_steady;
    int64_t constant_step; /* 0 unless it is steady, and the step a constant */
    Type *seen_as;        /* the index's type, with the sign that the condition gives it before widening it */
    Expr *floating_bound; /* as written, where the comparison may round the index; `bound` is then near it */
} LoopShape;

/* Returns NULL if `loop` is counted: its header has that form, its body changes neither the index nor a
 * variable of the bound or step, and no jump leaves it. Otherwise returns why not. Memory that the bound
 * reads is left to dependence.h, as a read in every iteration. */
const char *loop_recognise(const Stmt *loop, LoopShape *shape);
/* The same, but a jump may leave it: a steady shape then tells the most that it can run. */
const char *loop_recognise_limits(const Stmt *loop, LoopShape *shape);
bool shape_counts_up(const LoopShape *shape);
/* The values of an integer index that its condition sees unchanged. */
Interval shape_plain_values(const LoopShape *shape);
/* The comparison with its sides exchanged. */
Operator comparison_mirrored(Operator op);

/* A long, never negative for a loop that is reached. */
Expr *loop_trip_count(const LoopShape *shape);
/* A long: the index's first value. */
Expr *shape_first_index(const LoopShape *shape);
/* The index's value in the iteration with that number, counted from 0. */
Expr *loop_index_at(const LoopShape *shape, Expr *iteration);
/* The value, in a variable that `before` defines unless the loop leaves it as it is. */
Expr *value_before_loop(const Stmt *loop, const char *name, Expr *value, StmtList *before);
/* For counted loops that run as one: declares the indices of the iteration with that number, and returns how
 * many iterations there are. */
Expr *loops_define_indices(StmtList loops, Symbol *number, StmtList *before, StmtList *indices);

#endif
