/* Results of reductions that the host has not waited for, and arithmetic on them; see docs/scalars.md.
 * acc2cuda/pending.cuh has the typed forms. */
#ifndef ACC2CUDA_PENDING_H
#define ACC2CUDA_PENDING_H

#include "abi.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A formula that waits for results. It has a count of its users, all of which are in one thread. */
typedef struct acc2cuda_pending acc2cuda_pending;
void acc2cuda_share_pending(acc2cuda_pending *formula);
void acc2cuda_drop_pending(acc2cuda_pending *formula);
double acc2cuda_await_pending(const acc2cuda_pending *formula);

/* A float or a double. The value counts only if nothing is pending. */
typedef struct {
    double value;
    acc2cuda_pending *pending;
} acc2cuda_number;

/* A step of a formula: one operation on the value so far and on the step's own number, with any of the flags.
 * A float's operation is made in double and then rounded, which gives the same bits. */
enum acc2cuda_term {
    ACC2CUDA_TERM_START = 1,
    ACC2CUDA_TERM_ADD,
    ACC2CUDA_TERM_SUBTRACT,
    ACC2CUDA_TERM_SUBTRACT_FROM,
    ACC2CUDA_TERM_MULTIPLY,
    ACC2CUDA_TERM_DIVIDE,
    ACC2CUDA_TERM_DIVIDE_INTO,
    ACC2CUDA_TERM_ROOT,
    ACC2CUDA_TERM_MAGNITUDE,
    ACC2CUDA_TERM_OPERATION = 0xf,

    ACC2CUDA_TERM_ROUNDED = 0x10, /* to a float */
    ACC2CUDA_TERM_NEGATED = 0x20,
    ACC2CUDA_TERM_FROM_CELL = 0x40,
};
/* The step, with `b` as its number, on `a`. Flags alone only round or negate. The caller must drop the
 * result. */
acc2cuda_number acc2cuda_compute(int step, acc2cuda_number a, acc2cuda_number b);

/* ---- For launchers */

/* A number as a kernel takes it: a byte for each step from the lowest on, or none if it is the first value.
 */
enum { ACC2CUDA_MOST_TERMS = 4 };
typedef struct {
    union {
        double value;
        const double *cell;
    } numbers[ACC2CUDA_MOST_TERMS];
    unsigned long long steps;
} acc2cuda_operand;
/* Whether a kernel of that many threads had better work the formula out than be waited with. */
int acc2cuda_kernel_takes(acc2cuda_region *region, const acc2cuda_pending *formula, double threads);
acc2cuda_operand acc2cuda_operand_of(acc2cuda_region *region, acc2cuda_number number, double threads);

/* The variable at `host`, into which the next launcher reduces, may be left pending in `*holder`. */
void acc2cuda_allow_pending(acc2cuda_region *region, void *host, acc2cuda_pending **holder);

/* Where a reduction's result goes: combined with what is at `address`, as for acc2cuda_result; or, if that is
 * null, with `start`, into the cell, and as two words to the host, each with a half of it under the tag. */
typedef struct {
    void *address;
    double start, *cell;
    unsigned long long *mail, tag;
} acc2cuda_total;
acc2cuda_total acc2cuda_total_of(acc2cuda_region *region, void *host, size_t size, int is_launched);

#ifdef __cplusplus
}
#endif

#endif
