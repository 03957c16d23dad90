/* Checks a Program's invariants, for --verify. A broken one is an internal error. */
#ifndef SCHEDULES_VERIFY_H
#define SCHEDULES_VERIFY_H

#include "transforms/program/program.h"

/* As far as the passes so far have made it. */
void verify_program(const Program *program);

#endif
