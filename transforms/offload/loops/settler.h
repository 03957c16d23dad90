/* What settle.c and settle_scalars.c share. */
#ifndef LOOPS_SETTLER_H
#define LOOPS_SETTLER_H

#include "transforms/offload/loops/settle.h"

typedef struct {
    const Offloaded *code;
    Liveness *liveness;
    Map outermost;          /* the loops that no other holds */
    SymbolList last_values; /* stored by the last iteration alone, so not in anyone's way */

} Settler;

bool settler_finds_live_after(const Settler *settler, Stmt *loop, Symbol *variable, bool is_index);
/* Unless the loop lists it already, or does not use it. */
void loop_add_reduction(Stmt *loop, Reduction reduction);
/* Returns NULL, or why the loop's iterations are tied together. */
const char *settle_scalars(Settler *settler, Stmt *loop);

#endif
