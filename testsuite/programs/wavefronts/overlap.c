/* Wavefronts as written, which only the launcher can tell from nests that are none. */
/* test: report : wavefront: */
#include "parts/shapes.h"

static void sweep(int n, int m, int pitch, unsigned *u, const unsigned *weights)
{
#pragma acc kernels present(u, weights)
    for (int i = 1; i <= n; i++)
        for (int j = 1; j <= m; j++)
            u[i * pitch + j] = (u[(i - 1) * pitch + j] * 3 ^ u[i * pitch + j - 1]) + weights[j];
}

static void in_one_array(int n, int m)
{
    int w = m + 1, cells = (n + 3) * w;
    ARRAY(unsigned, u, cells, 0, 1000);
#pragma acc data copy(u[0:cells])
    {
        sweep(n, m, w, u, u + (n + 1) * w);
        sweep(n, m, w, u, u + n / 2 * w + 5);
        sweep(n, m, m, u, u + (n + 1) * w);
        sweep(n, m, m / 2, u, u + (n + 1) * w);
        sweep(n, m, 0, u, u + (n + 1) * w);
        sweep(n, m, -w, u + n * w, u + (n + 1) * w);
    }
    FINISH(u, cells);
}

int main(void)
{
    for_each_shape(in_one_array);
}
