/* The pass table, and the one loop that runs it. */
#ifndef DRIVER_PASSES_H
#define DRIVER_PASSES_H

#include "transforms/program/program.h"

/* What can be looked at between passes. */
typedef struct {
    const char *dump_after;
    bool verify, time;
    /* If set, it is called once the waits are placed. When it returns false, the run ends without output. */
    bool (*checkpoint)(const Program *program, void *context);
    /* If set, these are called on either side of the passes that deal with directives. */
    void (*after_merging)(Unit *unit, void *context);
    void (*before_lowering)(Unit *unit, void *context);
    void *context;
} Inspection;

/* The passes' names, in order. */
StringList pass_names(void);
/* Runs every pass and prints the result. Returns false once a pass has reported an error. */
bool run_passes(Unit *unit, const Inspection *inspection, Text *output);

#endif
