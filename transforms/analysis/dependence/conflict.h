/* Whether two references with one base can touch the same memory in different iterations of a loop. */
#ifndef DEPENDENCE_CONFLICT_H
#define DEPENDENCE_CONFLICT_H

#include "transforms/analysis/trace/summary.h"

/* The question for one loop, and what the answers so far rely on. */
typedef struct {
    Summary *summary;
    const Loop *loop;
    LoopSet differing; /* the loops whose iterations may differ between the two references */
    int solver_calls_left;
    PolyList constraints;
    ExprList tests;
    bool assumes_distinct_rows;
    /* If set, only those pairs of iterations count of which one is the later in `loop`, and the other in
     * this. */
    const Loop *opposed;
    bool is_slanted; /* and only if it is earlier in this by more iterations than it is later in `loop` */
} Inquiry;

typedef enum {
    CONFLICT_NONE,
    CONFLICT_POSSIBLE,
    CONFLICT_FORWARDS,  /* certain, with the first reference in the earlier iteration */
    CONFLICT_BACKWARDS, /* certain, with it in the later one */
} Conflict;

/* The first reference is a write. */
Conflict conflict_between(Inquiry *inquiry, const Reference *write, const Reference *other);
/* Of an inquiry about two loops: whether its constraints hold only if one of them is too short for tiles. */
bool constraints_keep_loops_short(const Inquiry *inquiry);
/* Whether it goes through nothing but arrays of row pointers, if through any. */
bool address_has_plain_rows(const Address *address);

#endif
