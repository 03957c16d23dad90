/* Tells the user of loops that will be slow. */
#ifndef GENERAL_ONE_THREAD_H
#define GENERAL_ONE_THREAD_H

#include "transforms/program/program.h"

/* For a variant of SCHEDULE_SERIAL that is expected to run. */
void warn_of_loops_on_one_thread(const Variant *variant);

#endif
