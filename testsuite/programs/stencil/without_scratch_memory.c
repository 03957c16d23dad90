/* The arrays fill the emulated device, so passes have nowhere else to put an interior. */
/* test: tolerance 1e-9
 * test: environment ACC2CUDA_EMULATED_MEMORY=2
 * test: report 'u' holds the last step's result, and 'v' the one before */
#include "parts/grids.h"

enum { CELLS = 110000 };

int main(void)
{
    double *u = new_grid(CELLS), *v = new_grid(CELLS);
#pragma acc data copy(u[0:CELLS], v[0:CELLS])
    for (int steps = 6; steps < 8; steps++) {
        for (int t = 0; t < steps; t++) {
#pragma acc parallel loop present(u[0:CELLS], v[0:CELLS])
            for (int i = 1; i < CELLS - 1; i++)
                v[i] = 0.7 * u[i - 1] + 0.3 * u[i + 1];
            double *kept = u;
            u = v, v = kept;
        }
        for (int t = 0; t < 3; t++) {
#pragma acc parallel loop present(u[0:CELLS], v[0:CELLS])
            for (int i = 1; i < CELLS - 1; i++)
                v[i] = 0.5 * (u[i - 1] + u[i + 1]) + u[i] - v[i];
            double *kept = u;
            u = v, v = kept;
        }
    }
    show_and_free("u", u, CELLS), show_and_free("v", v, CELLS);
    return 0;
}
