/* ACC_TIME says why steps that the compiler meant to fuse ran one by one. */
/* test: environment ACC_TIME=1 ACC2CUDA_FUSION=never
 * test: report time-fusion: up to
 * test: stderr in main ran as single sweeps, because a pass would not be faster on this card, or ACC2CUDA_FUSION */
#include "parts/grids.h"

enum { CELLS = 3000 };

int main(void)
{
    double *u = new_grid(CELLS), *v = new_grid(CELLS);
#pragma acc data copy(u[0:CELLS], v[0:CELLS])
    for (int t = 0; t < 8; t++) {
#pragma acc parallel loop present(u, v)
        for (int i = 1; i < CELLS - 1; i++)
            v[i] = 0.7 * u[i - 1] + 0.3 * u[i + 1];
        double *kept = u;
        u = v, v = kept;
    }
    show_and_free("u", u, CELLS), show_and_free("v", v, CELLS);
    return 0;
}
