/* Whether kernels may use memory that the host can reach too. */
#ifndef OPTIMISE_SHARED_MEMORY_H
#define OPTIMISE_SHARED_MEMORY_H

#include "ast/unit.h"

/* A `deviceptr` may lead to managed memory, unless it is seen to come from the runtime. */
bool unit_may_share_memory(Unit *unit);

#endif
