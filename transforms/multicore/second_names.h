/* The analysis of dependences takes a scalar that goes by its name to lie apart from all memory. */
#ifndef MULTICORE_SECOND_NAMES_H
#define MULTICORE_SECOND_NAMES_H

#include "transforms/analysis/trace/nest.h"
#include "transforms/multicore/decide.h"

/* Adds to the loop's test that no pointer leads to one of its scalars, where either name is stored to.
 * Returns NULL, or why that cannot be tested. */
const char *require_one_name(const CoreCode *code, CoreLoop *core, const Nest *nest);

#endif
