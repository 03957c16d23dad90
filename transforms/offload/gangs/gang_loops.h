/* Which loops the gangs of one kernel, or of a gang routine, share out. Every gang runs all the rest. */
#ifndef GANGS_GANG_LOOPS_H
#define GANGS_GANG_LOOPS_H

#include "ast/directive.h"

/* Code that starts gang-redundant. A gang owns the variables that the body declares. */
typedef struct {
    Stmt *body;
    SymbolList also_owned;
    const Directive *owner; /* the `parallel` or the `routine` */
    /* The program can tell the gangs apart, so its levels hold as written. Otherwise any loop that gives the
     * same when it runs once may be shared out. */
    bool keeps_levels;
} GangCode;

GangCode routine_gang_code(const Symbol *twin);

typedef struct {
    Stmt *loop;
    int dimension;   /* of the gangs that share it; 0 for all of them */
    bool writes_own; /* other than by a reduction */
    bool is_whole;   /* no dimension of the gangs is left to repeat it */
} GangLoop;
typedef LIST(GangLoop) GangLoopList;

GangLoopList gang_loops_of(const GangCode *code);
bool stmt_calls_gang_routine(Stmt *stmt);
/* That, or it holds a loop with LEVEL_GANG. */
bool stmt_holds_gang_work(Stmt *stmt);
bool stmt_has_static_schedule(Stmt *stmt);
/* A call of printf or its like, which the first gang alone makes where there are as many gangs as suit. */
bool stmt_only_prints(const Stmt *stmt);
/* Whether the code may change something that the gangs have in common. */
bool writes_shared_data(const GangCode *code, Stmt *stmt);
/* Whether a loop that every gang runs whole may. */
bool has_redundant_loop_on_shared_data(const GangCode *code);
/* gang_parts.c: a variable of which each gang would hold only a part, where later code needs the whole. */
const Symbol *variable_left_in_parts(const GangCode *code);

/* Records the answer for the general mapping. Afterwards only the gang loops have LEVEL_GANG, with
 * LEVEL_VECTOR if a gang's threads may take iterations side by side, and a dimension or a chunk only where it
 * must be honoured. */
void mark_gang_loops(Unit *unit, const GangCode *code);
/* The same for code that has one gang, and for code whose gangs have nothing of their own. */
void leave_to_one_gang(const GangCode *code);
void forget_gang_clauses(Stmt *body);

#endif
