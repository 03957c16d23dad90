/* The least and greatest value of a polynomial over a domain, in terms of invariants. */
#ifndef ALGEBRA_RANGE_H
#define ALGEBRA_RANGE_H

#include "transforms/analysis/algebra/polynomial.h"

/* One case. The polynomial's values are those of all the cases whose `when` holds. */
typedef struct {
    PolyList when;
    Poly low, high;
    bool is_exact; /* whenever `when` holds, both ends are reached */
} Range;
typedef LIST(Range) RangeList;

/* Adds the cases to `ranges`; returns false if no bound is found. Where the sign of an invariant factor
 * matters, as that of `lda` does in i * lda, each sign gives a case; but given `assumptions`, the likely sign
 * is added to those instead. */
bool range_of(Atoms *atoms, Poly poly, Domain domain, PolyList *assumptions, RangeList *ranges);
/* The numbers that its ends may be. */
Interval range_interval(const Range *range);
/* Of invariants; the facts may show which one it is. */
Poly poly_minimum(Atoms *atoms, PolyList facts, Poly a, Poly b);
Poly poly_maximum(Atoms *atoms, PolyList facts, Poly a, Poly b);
/* The quotient of two longs, rounded down. The divisor is positive. */
Expr *floor_quotient_expr(Expr *dividend, Expr *divisor);

#endif
