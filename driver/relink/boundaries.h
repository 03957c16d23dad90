/* Keeps the host's code of merged files as separate as their objects were. */
#ifndef DRIVER_RELINK_BOUNDARIES_H
#define DRIVER_RELINK_BOUNDARIES_H

#include "ast/unit.h"

/* `files` are parsed and not yet merged. `settings` are those that they were compiled with. */
void keep_levels(UnitList files, StringList settings);
/* After planning: each file reaches another's functions and constants through bare declarations. */
void keep_boundaries(Unit *merged);
/* The variables of static duration that files without directives initialise. */
SymbolList initialised_by_cc(UnitList files);

#endif
