/* Recognises a matrix product in a kernel by its accesses: in the innermost of three or four loops,
 *
 *     target += scale * left(batch, row, term) * right(batch, column, term)
 *
 * where the target and the scale are the same for every term. */
#ifndef CONTRACTION_PRODUCT_H
#define CONTRACTION_PRODUCT_H

#include "transforms/program/kernel.h"

typedef struct {
    const Access *access;
    const NestLoop *axis; /* the row or the column */
    bool is_along;        /* its neighbouring elements are neighbouring terms */
    /* For the launcher. `stride` is that of whichever of the axis and the term does not have stride 1. */
    Expr *origin, *stride, *batch_stride;
} Factor;

typedef struct {
    Kernel *kernel;
    Type *type, *factor_type;     /* the sum is of `type` */
    NestLoopList chain;           /* the loops around the update, outermost first */
    const NestLoop *term, *batch; /* `batch` may be NULL */
    Factor left, right;
    Expr *target;
    ExprList scales; /* the factors of the scale; there may be none */
    bool subtracts;
    Expr *condition; /* for the launcher: that nothing written is also a factor */

    /* NULL unless the kernel is the box around a triangle. */
    Expr *in_triangle;     /* of the two axes' indices: whether the element is wanted */
    Expr *box_is_readable; /* for the launcher */

    /* Decided after the match. */
    bool uses_tensor_cores, has_work_before;
} Contraction;

/* Returns NULL, or why it is no such product. */
const char *contraction_match(Kernel *kernel, Contraction *found);
/* The statements of a loop's body, out of their blocks. */
StmtList contraction_statements(const NestLoop *loop);
/* Whether the statement of an outer loop only sets temporaries, so that every element can repeat it. */
bool contraction_can_repeat(const Kernel *kernel, Stmt *stmt);
/* Whether the nest may store to what has that base. */
bool contraction_writes(const Nest *nest, const Expr *base);
bool contraction_reads_what_is_written(const Nest *nest, Stmt *stmt);

#endif
