/* Passes reads that run along another loop than the writes do through a tile in shared memory. */
#ifndef LOOPS_TRANSPOSE_H
#define LOOPS_TRANSPOSE_H

#include "transforms/schedules/band/staging.h"

/* The parameters of SCHEDULE_TRANSPOSE. */
typedef struct {
    Band *band;
    Axis *across, *down; /* the stores run along the first, and the staged loads along the second */
    AxisList others;
    ElementList staged;
    int64_t cell_bytes; /* over all the staged elements */
    int side;           /* of a tile */
} Transposition;

#endif
