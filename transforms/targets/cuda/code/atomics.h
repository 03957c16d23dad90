/* Atomic constructs in device code. */
#ifndef TARGETS_CODE_ATOMICS_H
#define TARGETS_CODE_ATOMICS_H

#include "ast/unit.h"

/* Replaces every atomic construct in device code by calls of acc2cuda/atomic.cuh. */
void lower_atomics(Unit *unit, Stmt **body);

#endif
