/* Small data that travels in the arguments of a region's kernels. */
#ifndef DATA_BY_VALUE_H
#define DATA_BY_VALUE_H

#include "transforms/program/region.h"

void fold_named_constants(ComputeRegion *region);
void choose_values_to_pass(ComputeRegion *region);
/* `out` gets definitions for the start of the device's version. */
void read_values_at_entry(ComputeRegion *region, StmtList *out);

#endif
