/* One object for several files, from the sources that their objects carry. */
#ifndef DRIVER_RELINK_JOINT_OBJECT_H
#define DRIVER_RELINK_JOINT_OBJECT_H

#include "driver/relink/linked_objects.h"

typedef struct {
    Objects merged; /* those that it replaces; none if they gain nothing, or cannot be merged */
    Text object, cuda;
    StringList account;
    Text report; /* of the merged unit */
} Joint;

/* From the cache, if it can. Ends the process if a tool fails. */
Joint joint_object(const Request *link, Objects chosen);

#endif
