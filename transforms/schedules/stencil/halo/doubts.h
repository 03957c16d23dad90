/* The halo of a tile holds values that the program never computes. This finds what they can affect in the
 * code of a point. */
#ifndef HALO_DOUBTS_H
#define HALO_DOUBTS_H

#include "ast/tree.h"

typedef SET(ExprList) ExprSet;

typedef struct {
    ExprSet levels;        /* the accesses to the time levels, which a tile holds */
    ExprSet values;        /* expressions whose value may depend on those */
    ExprSet reached;       /* expressions that may be evaluated where the program does not evaluate them */
    SET(StmtList) callees; /* the bodies of the functions that it calls, which these sets cover too */
} Doubts;

/* The code and its callees must have no recursion, goto or switch, and only counted loops and those that run
 * once. `grids` are the other accesses at fixed offsets from the point. */
Doubts doubts_find(Stmt *code, ExprSet levels, ExprSet grids);

#endif
