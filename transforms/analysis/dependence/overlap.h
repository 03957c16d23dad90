/* Whether references through different bases can touch the same memory. */
#ifndef DEPENDENCE_OVERLAP_H
#define DEPENDENCE_OVERLAP_H

#include "transforms/analysis/trace/summary.h"

typedef struct {
    const char *reason; /* why no test can be built; else NULL */
    Expr *test;         /* NULL if none is needed */
    bool assumes_distinct_rows;
} Separation;

/* Of each group's writes from the other groups' references. A group holds references with one base. */
Separation separate_bases(Summary *summary, ReferenceGroups references);
/* The bytes from its base at which the reference starts, and in `size` how many it may touch there. */
Poly reference_span(Summary *summary, const Reference *reference, Poly *size);

#endif
