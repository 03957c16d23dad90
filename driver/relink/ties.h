/* What keeps a file in the object that it was compiled to. */
#ifndef DRIVER_RELINK_TIES_H
#define DRIVER_RELINK_TIES_H

#include "ast/unit.h"
#include "driver/objects/elf.h"

/* What in a parsed file would not mean the same in another object, or at another place in the link; or NULL.
 */
const char *tie_to_its_object(Unit *file, GlobalSymbols symbols);
/* Whether translated code calls a function of that name in a way of its own. */
bool is_known_to_translator(const char *name);

#endif
