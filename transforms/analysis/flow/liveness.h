/* The questions of scalars.h, for callers that have many. */
#ifndef FLOW_LIVENESS_H
#define FLOW_LIVENESS_H

#include "ast/tree.h"

/* Those of the variables for which scalar_is_read_first holds. */
SymbolSet scalars_read_first(Stmt *stmt, SymbolList variables);

typedef struct Liveness Liveness;

/* Its answers are worked out when first needed, and kept. So the scope may change only in ways that leave no
 * value live where it was dead, as giving a loop a private variable does. */
Liveness *liveness_in(Stmt *scope);
/* As scalar_is_live_after; quick when `stmt` is a loop or a directive. */
bool liveness_after(Liveness *liveness, const Stmt *stmt, const Symbol *variable, bool is_read_at_end);

#endif
