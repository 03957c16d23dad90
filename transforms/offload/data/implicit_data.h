/* The clauses that a compute region needs and the user did not write. */
#ifndef DATA_IMPLICIT_DATA_H
#define DATA_IMPLICIT_DATA_H

#include "transforms/program/region.h"

void map_implicit_data(ComputeRegion *region);

#endif
