/* What settle.c and settle_scalars.c share. */
#ifndef PLANNING_SETTLER_H
#define PLANNING_SETTLER_H

#include "transforms/analysis/flow/liveness.h"
#include "transforms/planning/settle.h"

typedef struct {
    const Offloaded *code;
    Liveness *liveness;
    Map outermost;          /* the loops that no other holds */
    SymbolList last_values; /* stored by the last iteration alone, so not in anyone's way */
    SymbolList recognised;  /* reduced, though no clause says so */
} Settler;

bool settler_finds_live_after(const Settler *settler, Stmt *loop, Symbol *variable, bool is_index);
/* Unless the loop lists it already, or does not use it. */
void loop_add_reduction(Stmt *loop, Reduction reduction);
/* Returns NULL, or why the loop's iterations are tied together. */
const char *settle_scalars(Settler *settler, Stmt *loop);

#endif
