/* What the cards of an architecture have room for. */
#ifndef DRIVER_TOOLCHAIN_CAPACITY_H
#define DRIVER_TOOLCHAIN_CAPACITY_H

#include "support/list.h"

/* The shared memory that a block can have on each of these, written as "90"; Hopper's if there are none. */
int least_shared_bytes(StringList architectures);

#endif
