/* What an analysis could not prove about the ranges of integers, and leaves to a test before the nest. */
#ifndef TRACE_ASSUMPTIONS_H
#define TRACE_ASSUMPTIONS_H

#include "transforms/analysis/algebra/range.h"

/* value <= limit, or value >= limit; wherever `when` holds, if there is one. */
typedef struct {
    Expr *when, *value;
    int64_t limit;
    bool is_upper;
    /* The same in the terms of its nest: where the facts hold, `end` does not pass `wanted`. */
    const Atoms *atoms;
    PolyList facts;
    Poly end;
    int64_t wanted;
} Assumption;

typedef struct Assumptions {
    /* Whether the test may hold this expression. NULL allows any. */
    bool (*can_test)(Expr *expr, void *context);
    void *context;
    /* Also of values that are compared or divided. Hashes do wrap there, so this is a last resort. */
    bool is_eager;
    LIST(Assumption) made;
    /* That no 64-bit subscript overflows on its way back into its array. This is taken for granted, but worth
     * testing beside any other condition, since those compute with the same numbers. May be NULL. */
    struct Assumptions *precautions;
} Assumptions;

/* Assumes that the ranges lie within `wanted`, unless that cannot be tested or could hardly hold. An end that
 * lies within `known` needs no test. A range whose conditions fail, as those of an empty loop do, is excused
 * from the lower end, and given `minds_when` from the upper one too. */
bool assume_within(Assumptions *assumptions, const Atoms *atoms, RangeList ranges, Interval known,
                   Interval wanted, bool minds_when);
/* The test that all hold, which cannot overflow itself; NULL if there are none. */
Expr *assumptions_test(const Assumptions *assumptions);

#endif
