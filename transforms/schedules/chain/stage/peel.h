/* A kernel's body as long loops around one straight iteration. */
#ifndef STAGE_PEEL_H
#define STAGE_PEEL_H

#include "transforms/program/kernel.h"

enum { MOST_STAGE_LOOPS = 3, MOST_COMPONENTS = 32 /* of a cell */ };

typedef struct {
    LoopShape shapes[MOST_STAGE_LOOPS];
    int count;
    bool is_ordered;    /* a loop is serial, so its iterations may depend on each other */
    bool repeats_loads; /* that stood between the loops */
    Stmt *iteration;    /* a copy, with short loops unrolled, small functions expanded, and structs copied by
                           member */
} Peeled;

/* The form's loops are decided. Returns NULL, or why it is not like that. */
const char *peel_loops(const Kernel *form, Peeled *peeled);
/* A long: the lowest value of the index. */
Expr *shape_lowest_index(const LoopShape *shape);

#endif
