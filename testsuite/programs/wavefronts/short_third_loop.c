/* The inner two of three loops make a wavefront. When that is short, the outer two do. */
/* test: report loop i is a wavefront itself when the one within it is short
 * test: report wavefront: loops i and j run as diagonals of 64 x 64 tiles
 * test: report wavefront: loops j and k run as diagonals of 64 x 64 slanted tiles
 * test: no-report loop step is a wavefront
 * test: environment ACC_NOTIFY=1
 * test: no-stderr blocks of 1x1x1 threads */
#include "parts/shapes.h"

static void sweep(int n, int m, int depth, int steps)
{
    int w = m + 1, d = depth + 2, cells = (n + 1) * w * d;
    ARRAY(unsigned, flat, cells, 0, 1000);
    unsigned(*u)[w][d] = (unsigned(*)[w][d])flat, total = 0;
#pragma acc kernels copy(u[0:n + 1])
    for (int step = 0; step < steps; step++)
        for (int i = 1; i <= n; i++)
            for (int j = 1; j <= m; j++)
                for (int k = 1; k <= depth; k++) {
                    u[i][j][k] = u[i - 1][j][k] * 3 ^ u[i][j - 1][k + 1] * 5 ^ u[i][j][k - 1] * 7;
                    total += u[i][j][k];
                }
    printf("%u\n", total);
    FINISH(flat, cells);
}

int main(void)
{
    sweep(70, 67, 3, 2);
    sweep(16, 130, 15, 1);
    sweep(3, 70, 16, 2);
}
