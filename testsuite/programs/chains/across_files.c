/* The stages of a step lie in two files. */
/* test: tolerance 1e-11
 * test: sources parts/fluxes.c
 * test: environment ACC_TIME=1 ACC2CUDA_FUSION=always
 * test: stderr in find_fluxes was fused */
#include "parts/fields.h"

enum { CELLS = 5000 };

void find_fluxes(int n, const double *q, double *flux);

int main(void)
{
    double *q = new_grid(CELLS), *flux = new_grid(CELLS);
#pragma acc data copy(q[0:CELLS], flux[0:CELLS])
    for (int t = 0; t < 20; t++) {
        find_fluxes(CELLS, q, flux);
#pragma acc parallel loop
        for (int i = 1; i < CELLS; i++)
            q[i] -= 0.2 * (flux[i] - flux[i - 1]);
    }
    show_and_free("q", q, CELLS), show_and_free("flux", flux, CELLS);
    return 0;
}
