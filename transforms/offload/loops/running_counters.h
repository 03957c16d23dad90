/* Integers and pointers that move by the same amount in every iteration. */
#ifndef LOOPS_RUNNING_COUNTERS_H
#define LOOPS_RUNNING_COUNTERS_H

#include "transforms/offload/loops/settle.h"

/* Gives each iteration its own, computed from the indices. For code whose loops are not settled yet.
 * `may_be_gangs` says that several gangs may each run what stands between its loops. */
void close_running_counters(const Offloaded *code, bool may_be_gangs);

#endif
