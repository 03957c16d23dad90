/* Sweeps between other kernels that reduce into the same scalars, and read them. */
/* test: also --check
 * test: report 'u' in shared memory
 * test: no-report no wavefront */
#include "parts/shapes.h"

enum { ROWS = 90, COLUMNS = 150 };
static double u[ROWS][COLUMNS];

int main(void)
{
    double total = 0, top = 0;
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLUMNS; j++)
            u[i][j] = scattered(i * COLUMNS + j, 1000);
#pragma acc data copy(u)
    for (int step = 0; step < 5; step++) {
        top = 0;
#pragma acc parallel loop reduction(+ : total) reduction(max : top)
        for (int j = 0; j < COLUMNS; j++) {
            total += u[9][j];
            top = fmax(top, u[9][j]);
        }
#pragma acc kernels loop reduction(+ : total)
        for (int i = 1; i < ROWS - 1; i++)
            for (int j = 1; j < COLUMNS - 1; j++) {
                u[i][j] = floor((u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1] + top) / 8);
                total += u[i][j];
            }
#pragma acc parallel loop
        for (int j = 0; j < COLUMNS; j++)
            u[0][j] = fmod(total + top + j, 512);
    }
    printf("%ld %ld\n", (long)total, (long)top);
    SHOW(&u[0][0], ROWS * COLUMNS);
}
