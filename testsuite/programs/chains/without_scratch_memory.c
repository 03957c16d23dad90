/* The arrays fill the emulated device, so a pass has nowhere to put its fields. */
/* test: tolerance 1e-11
 * test: emulator-only
 * test: environment ACC_TIME=1 ACC2CUDA_EMULATED_MEMORY=2
 * test: stderr was not fused, because the device has no room for a copy of its fields */
#include "parts/fields.h"

enum { CELLS = 110000 };

int main(void)
{
    double *u = new_grid(CELLS), *v = new_grid(CELLS);
#pragma acc data copy(u[0:CELLS], v[0:CELLS])
    for (int t = 0; t < 10; t++) {
#pragma acc parallel loop
        for (int i = 1; i < CELLS; i++)
            v[i] += 0.1 * (u[i - 1] - u[i]);
#pragma acc parallel loop
        for (int i = 0; i < CELLS - 1; i++)
            u[i] += 0.1 * (v[i] - v[i + 1]);
    }
    show_and_free("u", u, CELLS), show_and_free("v", v, CELLS);
    return 0;
}
