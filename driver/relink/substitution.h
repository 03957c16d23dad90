/* The second link. */
#ifndef DRIVER_RELINK_SUBSTITUTION_H
#define DRIVER_RELINK_SUBSTITUTION_H

#include "driver/relink/linked_objects.h"

/* Repeats the link that left `trace`, with one object in the place of several. Returns the temporary path of
 * the result. Ends the process if the link fails, or takes anything else from the user's archives. */
const char *link_with_substitute(const Request *request, const char *trace, Objects replaced,
                                 Text substitute);

#endif
