/* Members that the host reads once for a region's kernels. */
#ifndef DATA_MEMBERS_H
#define DATA_MEMBERS_H

#include "transforms/program/region.h"

void choose_members_to_read(ComputeRegion *region);
/* `out` gets definitions for the start of the device's version. */
void read_members_at_entry(ComputeRegion *region, StmtList *out);

#endif
