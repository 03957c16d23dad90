/* The user's files as they stand on disk, read only when something needs their text. */
#ifndef SUPPORT_SOURCE_H
#define SUPPORT_SOURCE_H

#include "support/list.h"

typedef struct SourceFile {
    const char *name; /* as the preprocessor spelled it */
    bool is_system;
    bool is_loaded;
    StringList lines;
} SourceFile;

/* A line, counted from 1, without its ending or a byte-order mark. NULL if the file or the line is missing.
 */
const char *source_line(SourceFile *file, int line);

#endif
