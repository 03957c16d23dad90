/* What a piece of code may read, write and call, and how control can leave it. */
#ifndef MEMORY_EFFECTS_H
#define MEMORY_EFFECTS_H

#include "ast/tree.h"

typedef struct {
    /* Variables declared outside the code. Using a member or an element of one counts as using it. Those in
     * a loop plan's privates, and the index of a loop that a directive covers, do not count within that loop.
     * The globals that callees use count too. */
    SymbolList read, written;
    /* Its address is taken, or it decays, other than to be indexed at once. Here those count too that the
     * code declares for what follows it: `int t, *p = &t;` */
    SymbolList escaping;
    /* Through a pointer; in callees too, which also reach the device's globals so. */
    bool reads_memory, writes_memory;
    bool writes_pointers;    /* may change one that lies in an array or behind a pointer, by its bytes too */
    bool finds_pointers;     /* elsewhere than in its own variables: in memory, integers or unseen code */
    bool keeps_addresses;    /* may leave one, in any form, where later code can find it */
    bool observes_addresses; /* its results may depend on where its data lies */
    bool has_atomics;
    bool has_unknown_effects;               /* output, volatile, asm, or a call that cannot be seen into */
    bool breaks, continues, returns, jumps; /* out of the code; `jumps` is goto, or a label to come in by */
} Effects;

Effects effects_of_stmt(Stmt *stmt);
Effects effects_of_expr(Expr *expr);
/* It changes nothing, though it may read anything. */
bool expr_is_pure(Expr *expr);
/* Whether the code may write what `variable` (a pointer, table, array or struct) holds or leads to, by that
 * name or by one derived from it. */
bool stmt_may_write_through(Stmt *stmt, const Symbol *variable);
/* The same, where all such writes are atomics, and there is one. */
bool stmt_writes_only_atomically_through(Stmt *stmt, const Symbol *variable);
/* As the first, for reading or writing. Loads of members that all of `whole` leaves alone do not count. */
bool stmt_may_access_through(Stmt *stmt, const Symbol *variable, Stmt *whole);
/* The variable, and those that the code or its callees may make lead to what it holds or leads to. */
SymbolList names_derived_from(Stmt *stmt, Symbol *variable);

/* Whether this node makes an address into an integer, or makes stored addresses into plain bytes. */
bool expr_disguises_address(const Expr *expr);

#endif
