/* Reads one iteration of a stage: what it touches, and which of that it touches in the core of the grid,
 * where every test that marks out an end of a loop has one answer. It lists what it understands, and declines
 * the rest. */
#ifndef STAGE_TOUCHES_H
#define STAGE_TOUCHES_H

#include "transforms/schedules/chain/stage/scene.h"

typedef struct {
    Expr **slot;     /* of the lvalue, in the iteration */
    Expr *spelled;   /* the same in terms of the indices and parameters; NULL if it depends on more */
    Symbol *pointer; /* the parameter that leads to it */
    bool is_written, is_in_core;
    bool is_guarded; /* by a condition on values from memory */
} Touch;
typedef LIST(Touch *) TouchList;

typedef struct {
    Expr *spelled;
    bool truth; /* in the core */
} EndTest;
typedef LIST(EndTest) EndTestList;

typedef struct {
    TouchList touches;
    EndTestList tests;
    /* A subscript, divisor or loop depends on arrays that no stage writes. A pass must then give it their
     * true values, even in cells that it does not store. */
    bool needs_true_inputs;
} Reading;

/* `written` has the arrays that the time loop writes. In a sweep, the iteration's tests of ends become
 * constants. Returns NULL, or why it cannot be read. */
const char *read_iteration(const Scene *scene, const Map *written, bool is_sweep, Reading *reading);

#endif
