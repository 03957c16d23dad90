/* A step's body as a function from the values around a point to the point's next value:
 *
 *     v[y * n + x] = dt / h * (u[y * n + x - 1] + ...) + f[y * n + x];
 *     next = factor * (u(0, -1) + ...) + f[y * n + x];
 */
#ifndef STENCIL_UPDATE_H
#define STENCIL_UPDATE_H

#include "transforms/schedules/stencil/step.h"

/* A value that the body takes from the launcher. */
typedef struct {
    Symbol *variable;
    Expr *value;
    bool may_change; /* from one step of a pass to the next */
} Argument;

typedef struct {
    Stmt *body;
    Symbol *neighbours, *previous; /* what it is given */
    Symbol *next;                  /* what it sets, and must start from `previous` if that is the target's */
    LIST(Argument) arguments;
    FieldList
        read_anywhere; /* coefficients that a halo's values may make it read where the program does not */
    int operations;    /* for a point of the core; see pattern_operations */
} StepFunction;

/* Rewrites `iteration`, which band_unwrap gave. Returns NULL, or why it is not such a function. */
const char *update_make(const TimeStep *step, Stmt *iteration, StepFunction *update);

#endif
