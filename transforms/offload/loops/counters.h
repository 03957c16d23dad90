/* The last values of counters that other files can see. */
#ifndef LOOPS_COUNTERS_H
#define LOOPS_COUNTERS_H

#include "transforms/program/region.h"

/* A loop's counter whose last value only another file could read. */
typedef struct {
    Symbol *variable;
    int mentions; /* in the region, before any loop has a private index in its place */
    Stmt *store;  /* of that value, by the host; NULL if the host cannot tell it */
} Counter;

typedef LIST(Counter) CounterList;

/* For a region whose loops are not settled yet. Fills in its host_counters. */
CounterList counters_for_other_files(ComputeRegion *region);

/* Once they are: the stores for those that the region itself no longer sets. Reports any that is lost. */
StmtList store_counters(const ComputeRegion *region, CounterList counters);

#endif
