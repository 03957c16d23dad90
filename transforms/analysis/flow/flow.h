/* Which variables hold a value that may yet be read, for many variables at once. scalars.h asks the
 * questions. */
#ifndef FLOW_FLOW_H
#define FLOW_FLOW_H

#include "ast/tree.h"

typedef struct Flow Flow;

typedef struct {
    Stmt *scope;
    SymbolList variables;
    /* Besides loops and directives, a statement after which the answers are kept. */
    const Stmt *probe;
    bool probes_calls; /* and after each call */
    /* Instead: nothing reads but the end of the scope, and `continue`. */
    bool asks_for_writes;
    /* Instead: of the device's copies, which only directives and compute regions use. */
    bool is_about_device;
} FlowQuestion;

Flow *flow_solve(FlowQuestion question);
bool flow_is_kept_after(const Flow *flow, const Stmt *stmt);
/* With `is_read_at_end`, whatever follows the scope reads the variable, and so do functions without a body.
 */
bool flow_is_live_before(const Flow *flow, const Symbol *variable, bool is_read_at_end);
bool flow_is_live_after(const Flow *flow, const Stmt *stmt, const Symbol *variable, bool is_read_at_end);
bool flow_is_live_after_call(const Flow *flow, const Expr *call, const Symbol *variable);

/* Of a call of a function without a body: whether it may lead back into the unit. */
bool call_may_call_back(const Expr *call);

#endif
