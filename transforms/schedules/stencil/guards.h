/* The conditions on its indices under which a stencil's body makes each access, as in
 * `if (x > 0 && x < n - 1)`, `if (y == 0) continue;` and `x == 0 ? 0 : u[x - 1]`. */
#ifndef STENCIL_GUARDS_H
#define STENCIL_GUARDS_H

#include "transforms/schedules/stencil/pattern.h"

/* A conjunction of `index comparison value`. NULL is no condition. */
typedef struct Guard {
    const struct Guard *outer;
    int axis; /* -1 stands for a condition of some other form */
    Operator comparison;
    Expr *value;      /* the launcher can evaluate it */
    const Expr *test; /* in the body, and what it gives */
    bool truth;
    bool is_face; /* it leaves the index one value */
} Guard;

/* Expr -> Guard, for every expression of the innermost loop's body. Empty if a jump may pass over a test or
 * an access, other than by a plain `continue`. */
Map guards_find(const Pattern *pattern);
/* Whether it holds only where some index has one value. */
bool guard_is_face(const Guard *guard);
/* Whether it says exactly when the code runs, and not just when it may. */
bool guard_is_exact(const Guard *guard);
/* Both together, without what they do not say exactly. Just `a` if `b` contradicts it, or marks out a face.
 */
const Guard *guard_join(const Guard *a, const Guard *b);

#endif
