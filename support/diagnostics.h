/* Errors, warnings and notes in gcc's form: file:line:column, the source line, a caret. */
#ifndef SUPPORT_DIAGNOSTICS_H
#define SUPPORT_DIAGNOSTICS_H

#include "support/source.h"
#include "support/text.h"

#include <stdio.h>

/* A place in the user's source. Generated nodes may have none: `file` is then NULL. */
typedef struct {
    SourceFile *file;
    int line, column; /* from 1; the column counts bytes, and is 0 when unknown */
} Location;

typedef struct Diagnostics Diagnostics;

Diagnostics *diagnostics_new(FILE *stream);
int diagnostics_error_count(const Diagnostics *diagnostics);
/* Whether so many errors were given that further messages are dropped. */
bool diagnostics_are_full(const Diagnostics *diagnostics);

/* The same message at the same place is given once, since cloned code is checked more than once. */
void error_at(Diagnostics *diagnostics, Location location, const char *format, ...) PRINTF_LIKE(3);
void warning_at(Diagnostics *diagnostics, Location location, const char *format, ...) PRINTF_LIKE(3);
/* Belongs to the error or warning before it, and is dropped with it. */
void note_at(Diagnostics *diagnostics, Location location, const char *format, ...) PRINTF_LIKE(3);

/* A broken invariant of the compiler itself. */
_Noreturn void internal_error(const char *format, ...) PRINTF_LIKE(1);

bool location_equal(Location a, Location b);

#endif
