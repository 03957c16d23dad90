/* Serial loops whose iterations are tied together only by running values and by choices of one iteration. */
#ifndef SCANS_SCAN_H
#define SCANS_SCAN_H

#include "ast/unit.h"
#include "transforms/analysis/trace/nest.h"
#include "transforms/program/combiner.h"

/* A variable that the loop changes only as a reduction does. */
typedef struct {
    Symbol *variable;
    Combiner op;
    bool is_read;       /* on the way, and not only after the loop */
    bool counts_by_one; /* an iteration adds one or nothing */
    Expr *address; /* of its first value, if it stands for the element that the iteration before stored */
} Running;
typedef LIST(Running) RunningList;

/* Variables that end as one iteration left them: the one with the best key, or else the last to set them. */
typedef struct {
    Symbol *key;         /* may be NULL */
    Operator comparison; /* that a new key, on the left, must pass */
    Expr *first_key;     /* in terms of the values from before the loop */
    SymbolList variables;
    Symbol *chosen; /* the number of the iteration that last set them */
} Choice;
typedef LIST(Choice) ChoiceList;

/* An iteration's own element of an array that the loop also appends to. It must be loaded before any
 * iteration stores, and the counter plus `shift` must not start beyond the index. */
typedef struct {
    Symbol *array, *counter;
    int64_t shift;
    Expr *element;
    Symbol *own; /* stands for it in the body and the slice, which do not declare it */
} Held;

typedef struct {
    LIST(LoopShape) loops; /* tightly nested, and numbered as one */
    Expr *count;           /* of their iterations: a long */
    Symbol *number;        /* of one iteration */
    Stmt *body;            /* a copy. Unless there is a slice, its running values are a thread's shares */
    Stmt *slice;           /* what of it computes the shares; NULL if no running value is read on the way */
    RunningList running;
    ChoiceList choices;
    LIST(Held) held;
    Map homes;       /* a variable that stands for a place in memory -> that lvalue */
    Expr *condition; /* to test before the loop, or NULL */
} Scan;

/* Returns NULL, or why the loop is no scan. It does not change the loop. `region` is the handle that tests
 * may mention. */
const char *scan_find(const Stmt *loop, Symbol *region, struct Assumptions *assumptions, Scan *scan);
/* The same for the scalars alone, where they are only chosen and reduced. `copy` is the caller's own, and its
 * loop `innermost` gets the scan's body. The caller numbers the iterations, and answers for their memory. */
const char *scan_find_choices(Stmt *copy, Stmt *innermost, Symbol *region, struct Assumptions *assumptions,
                              Scan *scan);
/* The outer scalars that the loop changes. */
SymbolList scan_carried_variables(Stmt *loop);
/* How many values the threads pool at the end, besides the numbers of the chosen iterations. */
int scan_gathered_count(const Scan *scan);
/* Ask this first: the search costs more than the loop's length. */
bool scan_is_too_long(Stmt *loop);
/* The tightly nested loops that a scan would take as one; none if it cannot count even the first. */
StmtList scan_loops(Stmt *loop);
/* Whether the loop's header means the same before a nest that changes those variables. */
bool loop_is_counted_beforehand(const Stmt *loop, const SymbolSet *changed, bool is_outermost);

#endif
