/* One source to one object. */
#ifndef DRIVER_CC_COMPILE_H
#define DRIVER_CC_COMPILE_H

#include "driver/translation/translate.h"

typedef struct {
    const Request *request;
    Input source;
    const char *object;
    const char *product; /* what the user calls the result; it differs when the object is only for a link */
} Job;

/* Makes the job's object of generated code. `name` is for the temporary file. */
void compile_translation(const Job *job, const char *name, const Translation *translation);
/* The context is a Job. Ends the process if it fails. */
void compile_source(const void *context);

#endif
