/* Leaves a C file's source in its object, for the link step. */
#ifndef DRIVER_CC_CARRY_H
#define DRIVER_CC_CARRY_H

#include "driver/cc/compile.h"

/* `translation` is NULL for a file that cc compiled. Whatever goes wrong, the object stays as it is. */
void carry_source(const Job *job, const char *path, Text preprocessed, const Translation *translation);

#endif
