/* What host code does that could touch data while it stays on the device, and the edits that make up for it.
 */
#ifndef HOISTING_TOUCHES_H
#define HOISTING_TOUCHES_H

#include "transforms/optimise/hoisting/copies.h"

typedef enum {
    EDIT_BRACKET,   /* stmt: a loop through which data is kept */
    EDIT_GUARD,     /* stmt or expr, which runs under a condition: all data is at home meanwhile */
    EDIT_READ,      /* expr: its address is tested against the kept data */
    EDIT_WRITE,     /* likewise */
    EDIT_CALLEE,    /* callee: its own edits */
    EDIT_CONSTRUCT, /* construct: its copies may be kept */
} EditKind;

typedef struct {
    EditKind kind;
    Stmt **stmt;
    Expr **expr;
    const struct HostTouches *callee;
    const Stmt *construct;
} Edit;

typedef struct HostTouches {
    const char *obstacle; /* what could touch the data whenever the code runs */
    LIST(Edit) edits;
    int regions, copies, explicit_copies;
    int guards, tests; /* among the edits, the callees' included */
    int zeroes;        /* clauses that ask whether present data has values yet */
    const Expr *last_test;
} HostTouches;

typedef struct {
    const Program *program;
    const Copies *copies;
    const Exposures *exposures;
    Map functions; /* Symbol -> HostTouches */
} TouchFinder;

/* Of a statement in that function. */
HostTouches host_touches_of(TouchFinder *finder, Symbol *function, Stmt **slot);

#endif
