/* OpenMP's directives in device code, where only `atomic` keeps its meaning. */
#ifndef OPENACC_OPENMP_H
#define OPENACC_OPENMP_H

#include "ast/unit.h"

/* Turns each `omp atomic` into an atomic directive that keeps its text, and warns of any other directive that
 * the code may have needed. */
void adopt_openmp(Unit *unit, Stmt **body);

#endif
