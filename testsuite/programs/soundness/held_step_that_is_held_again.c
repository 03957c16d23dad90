/* A held step whose single sweep is itself a step that can be held must be launched before an update. */
/* test: environment ACC2CUDA_FUSION=always
 * test: report time-fusion: up to
 * test: tolerance 0 */
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 9, COLUMNS = 12, CELLS = ROWS * COLUMNS };

int main(void)
{
    int last_row = ROWS - 1;
    double *even = malloc(CELLS * sizeof *even), *odd = malloc(CELLS * sizeof *odd);
    for (int k = 0; k < CELLS; k++)
        even[k] = odd[k] = k * 7 % 61;
#pragma acc data copy(even[0:CELLS], odd[0:CELLS])
    for (int t = 0; t < 4; t++) {
#pragma acc kernels
        for (int i = 1; i < ROWS - 1; i++)
            for (int j = 1; j < COLUMNS - 1; j++)
                odd[i * COLUMNS + j] = 0.25 * even[(i - 1) * COLUMNS + j] + 0.25 * even[i * COLUMNS + j];
#pragma acc kernels loop seq
        for (long i = 1; i < last_row; i++)
            for (int j = 1; j < COLUMNS - 1; j++)
                even[i * COLUMNS + j] = 0.25 * odd[(i - 1) * COLUMNS + j] + 0.25 * odd[i * COLUMNS + j];
        if (t % 2 == 0) {
#pragma acc update self(even[0:CELLS])
            printf("%.12g\n", even[4 * COLUMNS + 5]);
        }
    }
    printf("%.12g\n", even[4 * COLUMNS + 5]);
    free(even);
    free(odd);
}
