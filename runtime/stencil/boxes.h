/* Arithmetic on boxes of cells. */
#ifndef RUNTIME_STENCIL_BOXES_H
#define RUNTIME_STENCIL_BOXES_H

#include <acc2cuda/stencil/pass.h>

#include <stdbool.h>

typedef acc2cuda_box Box;

static inline long least(long a, long b)
{
    return a < b ? a : b;
}

static inline long greatest(long a, long b)
{
    return a > b ? a : b;
}

static inline long floor_quotient(long dividend, long positive)
{
    return dividend / positive - (dividend % positive < 0);
}

static inline long box_extent(const acc2cuda_box *box, int axis)
{
    return (long)box->high[axis] - box->low[axis];
}

static inline long box_cells(const Box *box)
{
    long cells = 1;
    for (int axis = 0; axis < ACC2CUDA_AXES; axis++)
        cells *= greatest(box_extent(box, axis), 0);
    return cells;
}

static inline Box box_common(Box a, const Box *b)
{
    for (int axis = 0; axis < ACC2CUDA_AXES; axis++) {
        a.low[axis] = (int)greatest(a.low[axis], b->low[axis]);
        a.high[axis] = (int)least(a.high[axis], b->high[axis]);
    }
    return a;
}

static inline bool boxes_meet(Box a, const Box *b)
{
    Box common = box_common(a, b);
    return box_cells(&common) > 0;
}

static inline Box box_around(Box a, const Box *b)
{
    for (int axis = 0; axis < ACC2CUDA_AXES; axis++) {
        a.low[axis] = (int)least(a.low[axis], b->low[axis]);
        a.high[axis] = (int)greatest(a.high[axis], b->high[axis]);
    }
    return a;
}

/* What remains of `whole` without `inner`, which lies within it. Returns how many boxes that takes. */
static inline int box_without(Box whole, const Box *inner, Box rest[2 * ACC2CUDA_AXES])
{
    int count = 0;
    for (int axis = 0; axis < ACC2CUDA_AXES; axis++) {
        Box before = whole, after = whole;
        before.high[axis] = whole.low[axis] = inner->low[axis];
        after.low[axis] = whole.high[axis] = inner->high[axis];
        if (box_cells(&before) > 0)
            rest[count++] = before;
        if (box_cells(&after) > 0)
            rest[count++] = after;
    }
    return count;
}

#endif
