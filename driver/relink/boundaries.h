/* Keeps the host's code of merged files as separate as their objects were. */
#ifndef DRIVER_RELINK_BOUNDARIES_H
#define DRIVER_RELINK_BOUNDARIES_H

#include "ast/unit.h"
#include "driver/relink/linked_objects.h"

/* `files` are the objects' own, parsed and not yet merged. */
void keep_boundaries(Objects objects, UnitList files);
/* The variables of static duration that files without directives initialise. */
SymbolList initialised_by_cc(UnitList files);

#endif
