/* Programs as C files. */
#ifndef TESTSUITE_GENERATOR_FILES_H
#define TESTSUITE_GENERATOR_FILES_H

#include "testsuite/generator/program.h"

#include <stdint.h>

/* Many programs in one file, which saves most of the time that compiling takes. A zeroed one is empty. */
typedef struct {
    Text programs, table;
} Batch;

/* Adds the program that the current choices make. */
void batch_add(Batch *batch, uint64_t number, Wishes wishes);
/* A program is compiled only under -DWITH_NUMBER.
 * `main` runs the programs whose numbers it is given. Before each it prints "program NUMBER" and its
 * excuses, and after each "end". */
const char *batch_file(const Batch *batch);
/* The program that the current choices make, as a file of its own. */
const char *single_file(Wishes wishes);

/* shrink.c. `judge` is a command, to which a batch's file and its numbers are added. It prints a line for
 * each program: the number, and a verdict. Returns the smallest program found with the seed's verdict, or
 * NULL if that is "passed". */
const char *shrunk_file(uint64_t seed, Wishes wishes, const char *judge);

#endif
