/* Nests that a test at launch could make wavefronts only if they were short. They keep their scans, or their
 * warning. */
/* test: no-report : wavefront:
 * test: report scan: loop far runs in parallel
 * test: report scan: loop mirrored runs in parallel
 * test: report warning: loop halving runs on one thread
 * test: report warning: loop spreading runs on one thread
 * test: report its rows run into each other unless they are short */
#include "parts/shapes.h"

static void rows_of_scans(int n, int m)
{
    int w = m + 3, cells = (n + 2) * w;
    ARRAY(unsigned, u, cells, 0, 1000);
#pragma acc kernels copy(u[0:cells])
    {
        for (int i = 1; i <= n; i++)
            for (int far = 1; far <= m; far++)
                u[i % 2 * w + far] = u[i % 2 * w + far - 1] + u[(i - 1) % 2 * w + far + 2] * 3;
        for (int i = 1; i <= n; i++)
            for (int mirrored = 1; mirrored <= m; mirrored++)
                u[i * w + mirrored] = u[i * w + mirrored - 1] + u[(i - 1) * w + m - mirrored] * 3;
    }
    FINISH(u, cells);
}

static void on_one_thread(int n, int m)
{
    ARRAY(unsigned, row, m, 0, 1000);
    ARRAY(unsigned, trace, 2 * n + m, 0, 1000);
#pragma acc kernels copy(row[0:m + 1])
    for (int halving = 0; halving < n; halving++)
        for (int j = 1; j <= m; j++)
            row[j] = row[j - 1] * 3 ^ row[j / 2] * 5;
#pragma acc kernels copy(row[0:m + 2], trace[0:2 * n + m])
    for (int spreading = 0; spreading < n; spreading++)
        for (int j = 1; j <= m; j++)
            trace[2 * spreading + j] = row[j] = row[j - 1] * 3 ^ row[j + 1] * 5;
    FINISH(row, m);
    FINISH(trace, 2 * n + m);
}

int main(void)
{
    for_each_shape(rows_of_scans);
    for_each_shape(on_one_thread);
}
