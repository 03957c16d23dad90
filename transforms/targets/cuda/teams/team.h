/* The parts of the general mapping. A team (acc2cuda/team.cuh) is the threads that run one gang, or one
 * worker. Outside its parallel loops, a team acts as one thread:
 *
 *   - all its threads follow the same path, each with a copy of the small variables;
 *   - a statement with any other effect is run by the leader, between barriers, and what it assigns to those
 *     variables is then broadcast;
 *   - a variable that is large, that has its address taken, or that a parallel loop writes, exists once, in
 *     memory that the team shares.
 *
 * schedules/general/levels.h says how each parallel loop is spread. */
#ifndef TARGETS_TEAMS_TEAM_H
#define TARGETS_TEAMS_TEAM_H

#include "transforms/program/kernel.h"

/* One kernel or routine that is being mapped. */
typedef struct {
    Unit *unit;
    Kernel *kernel; /* NULL for a routine */
    bool gang_is_block;
    int64_t shared_bytes; /* taken so far */
    /* Memory that the launcher provides: a parameter, and the bytes that each team of that width needs. */
    LIST(struct Scratch *) scratch;
} TeamSpace;

typedef enum { WIDTH_GANG, WIDTH_WORKER, WIDTH_THREAD } Width;

typedef struct Scratch {
    Symbol *parameter;
    Expr *bytes;
    Width width;
} Scratch;

typedef struct {
    TeamSpace *space;
    Symbol *variable; /* an acc2cuda::Team; NULL for a single thread */
    Width width;
    StmtList *before_jumps; /* team_statement's own: code that is to come first */
} Team;

Type *team_type(void);

/* A thread by itself. */
Expr *solo_team(void);
Expr *team_call(const Team *team, const char *method, Type *result, ExprList arguments);
Stmt *team_sync(const Team *team);

/* ---- team_gangs.c */

/* The team, as one of the gangs that share the loop. */
Expr *team_sharing(const Team *team, const Stmt *loop);

/* Leaves to the first gang what must be done once: gang loops that are serial, and output where the number of
 * gangs is the mapping's choice. */
void leave_to_first_gang(const Team *team, Stmt **slot);

/* ---- team_code.c */

/* Rewrites the statement for a team to run. */
Stmt *team_statement(const Team *team, Stmt *stmt);

/* ---- team_loops.c */

Stmt *team_loop(const Team *team, Stmt *loop);

/* ---- team_storage.c */

/* Adds the outer variables that the code uses in a way that needs one copy for the team. */
void note_shared_variables(SymbolSet *shared, Stmt *code);
/* Whether each thread of a team can keep its own copy of the variable, given those for the code in its scope.
 */
bool variable_can_be_replicated(const Symbol *variable, const SymbolSet *shared);
/* A share of a reduction is in each thread. If `code` needs one for the team, it gets a copy to work on:
 * `{ T own = share; code; share = own; }`. */
Stmt *with_share_for_the_team(Stmt *code, Symbol *share);
/* Declares in `out` a pointer to storage that the team shares, and makes `scope` use it. Returns what
 * remains of the declaration: the statement that initialises the variable, or NULL. */
Stmt *share_variable(const Team *team, Stmt *declaration, Stmt *scope, StmtList *out);
/* For code that one thread runs: moves what is too large for its stack. */
void place_large_storage(TeamSpace *space, Stmt *stmt);

/* Moves all but the smallest local arrays off the stack, which has to hold a frame for each level. */
void place_storage_of_recursion(Unit *unit, Symbol *routine);

/* ---- team_calls.c */

/* Whether it has a call of a gang, worker or vector routine that has been given no team yet. */
bool stmt_lacks_team(Stmt *stmt);
/* The call of such a routine that is all of the statement, or all that it assigns; else NULL. */
Expr **team_call_slot(Stmt *stmt);
/* Gives a copy of `team` to the call, or to each such call in a statement that has none yet. */
void pass_team(Expr *call, const Expr *team);
void pass_team_throughout(Stmt *stmt, const Expr *team);
/* Gives a routine's twin its first parameter, if it has none yet, and returns it. */
Symbol *team_parameter(Symbol *twin);

#endif
