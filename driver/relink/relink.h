/* The link, and the second link that puts one object for several files in the place of theirs. */
#ifndef DRIVER_RELINK_RELINK_H
#define DRIVER_RELINK_RELINK_H

#include "driver/options/request.h"

/* The ordinary link comes first, and its result stays if anything after it fails. */
void link_as_one_program(const Request *request);

#endif
