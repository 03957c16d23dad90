/* A serial loop that the whole device runs all the same: see offload/scans/scan.h. */
#ifndef SCHEDULES_LOOPS_SCAN_H
#define SCHEDULES_LOOPS_SCAN_H

#include "transforms/offload/scans/scan.h"
#include "transforms/program/kernel.h"

/* The parameters of SCHEDULE_SCAN. */
typedef struct {
    Scan scan;     /* with a home for each scalar that the loop changes */
    int rounds;    /* the iterations that a thread takes of a tile */
    bool is_light; /* an iteration needs so few registers that more blocks are worth a limit on them */
} ScanPlan;

/* For the report: what becomes of each scalar, after a semicolon. */
const char *scan_variables_spelling(const Scan *scan);

#endif
