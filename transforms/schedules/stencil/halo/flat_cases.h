/* Takes the branches out of a step's cases for the edges. */
#ifndef HALO_FLAT_CASES_H
#define HALO_FLAT_CASES_H

#include "ast/tree.h"

/* `body` is a StepFunction's, and reads the source by calling `neighbours`. */
void flatten_edge_cases(Stmt **body, const Symbol *neighbours);

#endif
