/* Whether an address is a sum of terms that each depend on one index at most. The runtime can then learn all
 * about it from a look along each loop. */
#ifndef STAGE_SEPARABLE_H
#define STAGE_SEPARABLE_H

#include "transforms/schedules/chain/stage/peel.h"

typedef struct {
    unsigned loops; /* a bit for each index in it */
    bool is_separable;
    bool is_linear; /* so that a loop's ends tell all */
} Separation;

/* The expression names only the indices, and values that do not change. */
Separation separation_of(const Peeled *peeled, const Expr *expr);

#endif
