/* Which arrays a pointer may lead to, followed through assignments, structs, calls and launches. A place is
 * known by a symbol and a path of members and fixed subscripts from it, never by a spelling. The answers are
 * guesses that steer speed: one that is wrong must change no result. */
#ifndef PROGRAM_ARRAYS_H
#define PROGRAM_ARRAYS_H

#include "transforms/program/program.h"

typedef struct Arrays Arrays;
typedef struct ArrayPlace ArrayPlace;

/* Every region is split already. */
Arrays *follow_arrays(const Program *program);
/* For a variable that a form of a kernel takes in place of a parameter. */
void arrays_note_same(Arrays *arrays, const Symbol *variable, const Symbol *original);

/* The variable or member that an element or a pointer is reached from. */
ArrayPlace *array_place_of(Arrays *arrays, const Expr *expr);
/* They may lead to the same array, if at different times. */
bool places_may_meet(Arrays *arrays, ArrayPlace *a, ArrayPlace *b);
/* "u@3 or grid@9.v": the host's places, with their variables' lines, that a kernel's parameter may come from.
 * NULL for a plain value. */
const char *array_origins_spelling(Arrays *arrays, const Symbol *parameter);

#endif
