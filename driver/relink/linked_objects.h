/* The objects of a link, be they files or members of archives. */
#ifndef DRIVER_RELINK_LINKED_OBJECTS_H
#define DRIVER_RELINK_LINKED_OBJECTS_H

#include "driver/objects/carried.h"
#include "driver/objects/elf.h"
#include "driver/options/request.h"

typedef struct Object Object;
typedef LIST(Object *) Objects;

struct Object {
    const char *path;
    const char *member; /* NULL unless `path` is an archive */
    Text bytes;
    Carried *carried;  /* may be NULL */
    const char *unfit; /* why it cannot be merged, if it cannot */

    /* Once it is known to be taken. */
    GlobalSymbols symbols;
    SET(Objects) callers, callees;
};

/* All that the command line offers, in its order. This never fails. */
Objects objects_offered(const Request *request);
/* Those that the link with that trace took, and who calls whom among them. */
Objects objects_taken(Objects offered, const char *trace);
/* The names that the trace shows for the archive. */
StringList members_taken(const char *trace, const char *archive);
/* For the user: its source, if it is known. */
const char *object_name(const Object *object);

#endif
