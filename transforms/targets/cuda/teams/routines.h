/* A routine's device version. */
#ifndef TARGETS_TEAMS_ROUTINES_H
#define TARGETS_TEAMS_ROUTINES_H

#include "transforms/program/program.h"

/* Gives the twin its planned body, as code for the team that calls it. */
void emit_routine(Unit *unit, const Routine *routine);

#endif
