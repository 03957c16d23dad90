/* OpenMP's directives in device code, where only `atomic` keeps its meaning. */
#ifndef DIRECTIVES_OPENMP_H
#define DIRECTIVES_OPENMP_H

#include "ast/unit.h"

/* Turns each `omp atomic` into an atomic directive that keeps its text, and warns of any other directive that
 * the code may have needed. */
void adopt_openmp(Unit *unit, Stmt **body);
bool directive_is_openmp(const Directive *directive);
/* Whether it is OpenMP's, and has that clause. */
bool directive_has_openmp_clause(const Directive *directive, const char *clause);

#endif
