/* The typical length of a loop whose bounds only the device knows, going by their arithmetic. It is an
 * estimate: a wrong one costs time, and never changes a result. */
#ifndef BAND_TYPICAL_H
#define BAND_TYPICAL_H

#include "transforms/analysis/values/temporaries.h"
#include "transforms/program/kernel.h"

/* The code that a loop stands in: a kernel's body, or a routine's as one call sees it. */
typedef struct Surroundings {
    const Kernel *kernel;
    const Temporaries *temporaries;
    /* Of a routine. */
    SymbolList parameters; /* NULL for each that it changes */
    ExprList arguments;
    const struct Surroundings *caller;
} Surroundings;

/* For the launcher: a long, which may be negative. NULL if the bounds do not tell. */
Expr *typical_count(const Surroundings *surroundings, const LoopShape *shape);

#endif
