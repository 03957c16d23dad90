/* Passes accesses that run along another loop than the first store does through a tile in shared memory. */
#ifndef LOOPS_TRANSPOSE_H
#define LOOPS_TRANSPOSE_H

#include "transforms/schedules/band/staging.h"

/* The parameters of SCHEDULE_TRANSPOSE. */
typedef struct {
    Band *band;
    Axis *across, *down; /* that store runs along the first, and the staged elements along the second */
    AxisList others;
    ElementList staged;
    ElementList ahead;  /* these run along `across`, and have a tile only to be loaded early */
    int64_t cell_bytes; /* over all the staged elements */
    int side;           /* of a tile */
} Transposition;

#endif
