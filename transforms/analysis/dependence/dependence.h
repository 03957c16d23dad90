/* Whether iterations touch each other's memory. Scalar variables are left to scalars.h. */
#ifndef DEPENDENCE_DEPENDENCE_H
#define DEPENDENCE_DEPENDENCE_H

#include "transforms/analysis/trace/nest.h"

typedef enum {
    DEPENDENCE_NONE,   /* provided that `condition` holds */
    DEPENDENCE_PROVED, /* when the loop runs long enough, whatever the data */
    DEPENDENCE_UNKNOWN,
} Verdict;

typedef struct {
    Verdict verdict;
    /* What must be checked before the nest runs (no overlap, subscripts within their rows), as an expression
     * without side effects in what the nest leaves unchanged; or NULL. It follows no pointer unless a base or
     * a bound does. */
    Expr *condition;
    bool assumes_distinct_rows;  /* no row of a table overlaps anything else; not in `condition` */
    const char *reason;          /* "a[j] needs a[j - 1]" */
    const Access *source, *sink; /* of a proved one */
} Dependence;

/* Between two iterations of `loop`, within one iteration of the loops around it. Atomic accesses do not
 * conflict with each other if the loop is parallel or they are updates with one operator, nor do those that
 * the loop's plan reduces, nor a store of one value with itself. What the loop or an inner one makes private
 * does not count at all. */
Dependence dependence_carried_by(const Nest *nest, const NestLoop *loop);
/* The same, only between different ones of these parts of its body, and through these pointers. The caller
 * knows that no other leads to their data. */
Dependence dependence_among(const Nest *nest, const NestLoop *loop, StmtList parts, SymbolList pointers);
/* As the first, over all iterations of the loops around it: with none, it can be moved outermost. */
Dependence dependence_if_outermost(const Nest *nest, const NestLoop *loop);
/* The same, over `outer` and the loops within it: with none, it can be moved just outside that loop. */
Dependence dependence_if_outside(const Nest *nest, const NestLoop *loop, const NestLoop *outer);
/* Between iterations of two steady loops of which one is the later in `outer`, and the other in `inner`. With
 * none, the two can be cut into tiles. For tiles that slant, each iteration of `outer` counts as one of
 * `inner` too. */
Dependence dependence_against(const Nest *nest, const NestLoop *outer, const NestLoop *inner,
                              bool is_slanted);

#endif
