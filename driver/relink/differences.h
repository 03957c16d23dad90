/* Whether a file that cc compiled may be compiled again as translated code. */
#ifndef DRIVER_RELINK_DIFFERENCES_H
#define DRIVER_RELINK_DIFFERENCES_H

#include "ast/unit.h"

/* What in a parsed file is not known to give the same results as C++ under those settings; or NULL. */
const char *difference_as_cxx(Unit *file, StringList settings);

#endif
