/* Loops whose steps look fusable to the compiler, and which the runtime must take apart or refuse. */
/* test: tolerance 1e-9 */
/* test: environment ACC2CUDA_FUSION=always */
/* test: acc-flags -rdc=false */
#include "parts/grids.h"

enum { NY = 17, NX = 77, CELLS = NY * NX, STEPS = 12 };

static void step(const double *u, double *v, const double *k, const double *scale, int top, int left,
                 int queue)
{
#pragma acc parallel loop collapse(2) present(u[0:CELLS], v[0:CELLS], k[0:CELLS], scale[0:1]) async(queue)
    for (int y = top; y < NY - 1; y++)
        for (int x = left; x < NX - left; x++) {
            int at = y * NX + x;
            v[at] = (u[at - 1] + 2 * u[at + 1] + u[at - NX] + u[at + NX] + k[at]) * *scale /
                    (5 - 10 * (left == 2));
        }
}

enum {
    PLAIN,
    SHRINKING,
    WRAPPING,
    TARGET_AS_COEFFICIENT,
    SCALE_IN_GRID,
    THREE_ARRAYS,
    SAME_SOURCE,
    CHANGING_COEFFICIENT,
    NEGATIVE_DIVISOR,
    TWO_QUEUES,
    KINDS
};

static void run(int kind)
{
    enum { SYNCHRONOUS = -2 };
    double *all = new_grid(5 * CELLS), *u = all, *v = u + CELLS, *w = v + CELLS, *k = w + CELLS, scale = 0.9;
#pragma acc data copy(all[0:5 * CELLS]) copyin(scale)
    {
        for (int t = 0; t < STEPS; t++) {
            const double *coefficient = kind == TARGET_AS_COEFFICIENT  ? all
                                        : kind == CHANGING_COEFFICIENT ? k + t / 5 * CELLS % (2 * CELLS)
                                                                       : k;
            /* Without a margin, a row's ends read the rows beside it, which the steps change. */
            int left = kind == WRAPPING ? 0 : kind == NEGATIVE_DIVISOR ? 2 : 1;
            int queue = kind == TWO_QUEUES ? 1 + t / 5 : SYNCHRONOUS;
            if (kind == TWO_QUEUES && t % 5 == 0) {
#pragma acc wait
            }
            step(u, v, coefficient, kind == SCALE_IN_GRID ? all + 1 : &scale,
                 kind == SHRINKING ? 1 + t / 4 : 1, left, queue);
            double *kept = u;
            if (kind == THREE_ARRAYS)
                u = v, v = w, w = kept;
            else if (kind != SAME_SOURCE)
                u = v, v = kept;
        }
#pragma acc wait
    }
    printf("kind %d: ", kind);
    show_and_free("all", all, 5 * CELLS);
}

/* Each step has its own copy of the weights, which is gone when its region ends. */
static void run_with_changing_table(int count)
{
    double *u = new_grid(CELLS), *v = new_grid(CELLS), *weights = new_grid(count);
#pragma acc data copy(u[0:CELLS], v[0:CELLS])
    for (int t = 0; t < STEPS; t++) {
        weights[t % count] *= 0.9;
#pragma acc parallel loop firstprivate(weights[0:count])
        for (int i = 1; i < CELLS - 1; i++)
            v[i] = weights[i % count] * u[i - 1] + 0.5 * u[i + 1];
        double *kept = u;
        u = v, v = kept;
    }
    show_and_free("u", u, CELLS), show_and_free("v", v, CELLS);
    free(weights);
}

int main(void)
{
    run_with_changing_table(3);
    for (int kind = 0; kind < KINDS; kind++)
        run(kind);
    return 0;
}
