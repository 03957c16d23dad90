/* A Program as text, for --dump-after. */
#ifndef PROGRAM_DUMP_H
#define PROGRAM_DUMP_H

#include <stdio.h>

#include "transforms/program/program.h"

/* As much of it as the passes so far have made. */
void dump_program(const Program *program, FILE *stream);

#endif
