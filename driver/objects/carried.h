/* What an object carries for the link step, in a section that no linker puts into a program. */
#ifndef DRIVER_OBJECTS_CARRIED_H
#define DRIVER_OBJECTS_CARRIED_H

#include "driver/translation/waits.h"

typedef struct {
    const char *name;
    const char *source;    /* preprocessed */
    StringList settings;   /* see code_settings */
    StringList target;     /* the architectures of its device code, if it has any */
    const char *processor; /* see native_processor */
    Waits waits;           /* as the file has them by itself */
    uint64_t digest;       /* of the object that was made from it */
} Carried;

/* Ends the process if it fails, and the object is then as it was. It fills in the digest. */
void attach_carried(const char *object_path, Carried carried);
/* NULL if it carries nothing that this version can read. */
Carried *read_carried(Text object);
Text packed_carried(const Carried *carried);

#endif
