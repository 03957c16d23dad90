/* The variables, parameters and functions' results that could hold a value that is still on the device, and
 * how values pass between them. A function's symbol stands for its result. */
#ifndef SCALARS_CANDIDATES_H
#define SCALARS_CANDIDATES_H

#include "transforms/program/program.h"

typedef struct {
    Symbol *symbol;
    bool is_declared, is_barred;
    SymbolList sources, targets;
} Candidate;

/* A launch that reduces into a variable. */
typedef struct {
    const Kernel *kernel;
    Symbol *address, *variable;
} Reducing;

typedef struct {
    Map all; /* Symbol -> Candidate */
    LIST(Reducing) reductions;
} Candidates;

/* The launchers' parameters are among them. */
Candidates find_candidates(const Program *program);
/* NULL if the symbol must stay as it is. */
const Candidate *candidate_for(const Candidates *candidates, const Symbol *symbol);

#endif
