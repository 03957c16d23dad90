/* Which compute regions run ahead of the host: the measure of what a plan across files gains. */
#ifndef DRIVER_TRANSLATION_WAITS_H
#define DRIVER_TRANSLATION_WAITS_H

#include "transforms/program/program.h"

/* Each region is named by its file and line. */
typedef struct {
    StringList put_off, kept;
    StringList reasons; /* for those kept */
} Waits;

/* Ask at the pass table's checkpoint. */
Waits waits_of(const Program *program);
/* Whether files do better together than they did apart, and nowhere worse. */
bool gains_across_files(Waits apart, Waits together);

#endif
