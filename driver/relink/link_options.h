/* The linker's options that matter to a second link. */
#ifndef DRIVER_RELINK_LINK_OPTIONS_H
#define DRIVER_RELINK_LINK_OPTIONS_H

#include "driver/options/request.h"

/* One under which a call may not reach the function of its name, or that prints; NULL if there is none. */
const char *option_against_merging(const Request *request);
/* Whether that input asks for rules for make. Those of the first link name the right files. */
bool asks_for_link_dependencies(const Request *request, int index);
/* Whether it may be a library of which the trace does not tell which calls it answers. */
bool may_be_unseen_library(const Request *request, Input input);

#endif
