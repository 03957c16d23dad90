/* Kept data gives way to a region's private array. */
/* test: environment ACC2CUDA_EMULATED_MEMORY=8
 * test: emulator-only
 * test: report stays on the device until it ends */
#include "parts/steps.h"

enum { CELLS = 750000, PRIVATE = 400000 };

int main(void)
{
    double *a = filled(CELLS, 0), sum = 0;
    for (int t = 0; t < STEPS; t++) {
#pragma acc parallel loop copy(a[0:CELLS])
        for (int i = 0; i < CELLS; i++)
            a[i] += 1;
#pragma acc serial copy(sum)
        {
            double own[PRIVATE];
            for (int i = 0; i < PRIVATE; i++)
                own[i] = i + t;
            sum += own[(int)sum];
        }
    }
    printf("%d %d\n", (int)sum, (int)a[CELLS - 1]);
    free(a);
    return 0;
}
