/* Runs a wavefront as diagonals of tiles, with a launch for each diagonal and a block for each tile.
 */
#ifndef WAVEFRONT_WAVEFRONT_H
#define WAVEFRONT_WAVEFRONT_H

#include "transforms/schedules/wavefront/tables.h"

/* The parameters of SCHEDULE_WAVEFRONT. */
typedef struct {
    Wavefront wavefront; /* in a copy of the kernel's body */
    TableList tables;
    TileShape tile;
} WavefrontPlan;

#endif
