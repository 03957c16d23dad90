/* Whether gang loops pass data to the code around them, which gangs that do not wait for each other cannot.
 */
#ifndef GANGS_GANG_DATA_H
#define GANGS_GANG_DATA_H

#include "transforms/offload/gangs/gang_loops.h"
#include "transforms/program/region.h"

/* What a region does outside its gang loops. */
typedef struct {
    GangCode code; /* its body is a copy, without them */
    StmtList loops;
    bool repeats_loops; /* one of them stands in a serial loop */
} Outside;

Outside outside_gang_loops(GangCode code);
/* The variables that the code names without declaring them, and the globals that its routines use. */
SymbolList variables_used(Stmt *stmt);
/* Those of them that the gangs have in common. */
SymbolList shared_variables(const ComputeRegion *region);
/* One of `variables` through which a gang loop may pass data on. */
const Symbol *passed_between_loops(SymbolList variables, const Outside *outside);
/* For a region that may have several gangs: the pairs through which one would, if they overlapped. */
VariablePairList pairs_to_keep_apart(const ComputeRegion *region, const GangCode *code);

#endif
