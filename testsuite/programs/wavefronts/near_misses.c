/* Nests whose tiles would run some cell too early. */
/* test: no-report : wavefront:
 * test: report is no wavefront: between its loops, it reads an array that it writes
 * test: report is no wavefront: it holds more than constants and one loop
 * test: report is no wavefront: its two loops do not make a rectangle
 * test: report is no wavefront: one of its loops is short
 * test: report its lengths change in the region */
#include "parts/shapes.h"

static void misses(int n, int m)
{
    int w = m + 2, cells = (n + 2) * w;
    ARRAY(unsigned, u, cells + 20 * n, 0, 1000);
#pragma acc kernels copy(u[0:cells + 20 * n])
    {
        for (int i = 1; i <= n; i++)
            for (int j = 1; j < m; j++)
                u[i * w + j] = u[(i - 1) * w + j + 2] * 3 ^ u[i * w + j - 1] * 5;
        for (int i = 1; i <= n; i++)
            for (int j = 2; j <= m; j++)
                u[i * w + j] = u[(i + 1) * w + j - 2] * 3 ^ u[i * w + j - 1] * 5;
        for (int i = 1; i <= n; i++)
            for (int j = m; j > 1; j--)
                u[i * w + j] = u[(i - 1) * w + j - 2] * 3 ^ u[i * w + j + 1] * 5;
        /* Two columns on, though no more than the rows are apart. */
        for (int i = 2; i <= n; i += 2)
            for (int j = 1; j < m; j++)
                u[i * w + j] = u[(i - 2) * w + j + 2] * 3 ^ u[i * w + j - 1] * 5;
        /* One row, used again and again. */
        for (int i = 1; i <= n; i++)
            for (int j = 2; j <= m; j++)
                u[j] = u[j - 2] * 3 ^ u[j - 1] * 5;
        /* A row's left neighbour is the end of the row before. */
        for (int i = 1; i <= n; i++)
            for (int j = 0; j < 20; j++)
                u[i * 20 + j] = u[(i - 1) * 20 + j] * 3 ^ u[i * 20 + j - 1] * 5;
        for (int i = 1; i <= n; i++) {
            unsigned first = u[i * w + 1];
            for (int j = 1; j <= m; j++)
                u[i * w + j] = (u[(i - 1) * w + j] * 3 ^ u[i * w + j - 1] * 5) + first;
        }
        for (int i = 1; i <= n; i++) {
            unsigned left = 1;
            for (int j = 1; j <= m; j++)
                u[i * w + j] = left = u[(i - 1) * w + j] ^ left * 3;
        }
        for (int i = 1; i <= n; i++)
            for (int j = i; j <= m; j++)
                u[i * w + j] = u[(i - 1) * w + j] * 3 ^ u[i * w + j - 1] * 5;
        for (int i = 1; i <= n; i++)
            for (int j = 1; j < 9; j++)
                u[i * 9 + j] = u[(i - 1) * 9 + j] * 3 ^ u[i * 9 + j - 1] * 5;
        for (int rows = n; rows > 1; rows /= 8)
            for (int i = 1; i <= rows; i++)
                for (int j = 1; j <= m; j++)
                    u[i * w + j] += u[(i - 1) * w + j] * 3 ^ u[i * w + j - 1] * 5 ^ u[(i + 1) * w + j];
    }
    FINISH(u, cells + 20 * n);
}

int main(void)
{
    for_each_shape(misses);
}
