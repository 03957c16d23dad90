/* The link. */
#ifndef DRIVER_CC_LINK_H
#define DRIVER_CC_LINK_H

#include "driver/options/request.h"

/* The request's inputs are all objects, libraries and linker flags by now. */
void link_program(const Request *request);

#endif
