/* Files without directives that the planner reads and does not change. They keep the objects that cc made. */
#ifndef DRIVER_RELINK_BYSTANDERS_H
#define DRIVER_RELINK_BYSTANDERS_H

#include "ast/unit.h"

typedef struct Bystanders Bystanders;

/* Call it straight after the merge. */
Bystanders *watch_plain_files(const Unit *merged);
/* Call it just before the lowering to C++. Of each file that is still as it was, it leaves the unit only
 * declarations. Returns those files. */
UnitList withdraw_unchanged(const Bystanders *bystanders, Unit *merged);

#endif
