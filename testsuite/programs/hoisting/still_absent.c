/* A pointer that no clause covers does not find kept data, where its stores would be lost. */
/* test: fails term points to data that is not present
 * test: report stays on the device until it ends */
#include "parts/steps.h"

int main(void)
{
    double *sum = filled(N, 0), *term = filled(N, 1);
    for (int t = 0; t < STEPS; t++) {
        add(sum, term);
#pragma acc parallel loop
        for (int i = 0; i < N; i++)
            term[i * 7 % N] *= 2;
    }
    return 0;
}
