/* Sweeps that are wrongly marked independent still get their serial results from the whole device. */
/* test: report needs u[(i - 1) * w + j + 1]; it runs as a wavefront, with the serial results
 * test: report needs u[i * w + j - 1]; it runs as a wavefront, with the serial results
 * test: report needs u[(y - 1) * w + x]; it runs serially
 * test: report loops i and j run as diagonals of 64 x 64 slanted tiles
 * test: report loops p and q run as diagonals of 64 x 64 tiles
 * test: no-report loops y and x run as diagonals */
#include "parts/shapes.h"

static void marked(int n, int m)
{
    int w = m + 2, cells = (n + 2) * w, i, j;
    ARRAY(unsigned, u, cells, 0, 1000);
    unsigned total = 0, next, last = 0;
#pragma acc data copy(u[0:cells])
    {
#pragma acc parallel
        for (int t = 0; t < 2; t++)
#pragma acc loop
            for (i = 1; i <= n; i++)
#pragma acc loop
                for (j = 1; j <= m; j++)
                    u[i * w + j] += u[(i - 1) * w + j + 1] * 3 ^ u[i * w + j - 1] * 5;
#pragma acc parallel loop collapse(2) private(next) reduction(+ : total)
        for (int p = 1; p <= n; p++)
            for (int q = 1; q <= m; q++) {
                next = u[(p - 1) * w + q] * 3 ^ u[p * w + q - 1] * 5;
                total += u[p * w + q] = next;
            }
#pragma acc parallel loop copy(last)
        for (int y = 1; y <= n; y++)
            for (int x = 1; x <= m; x++)
                if ((u[y * w + x] = u[(y - 1) * w + x] * 3 ^ u[y * w + x - 1] * 5) % 7 == 0)
                    last = y * w + x;
    }
    printf("%u %u\n", total, last);
    FINISH(u, cells);
}

int main(void)
{
    for_each_shape(marked);
}
