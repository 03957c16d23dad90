/* The 7-point heat equation on variable-length arrays. heat3d_mint.c is the same work in Mint. */
/* test: arguments 30
 * test: ignore ms=[0-9.]*
 * test: tolerance 1e-9 */
#include "bench.h"

enum { STEPS = 24 };

int main(int argc, char **argv)
{
    int n = bench_size(argc, argv, 512);
    size_t cells = (size_t)n * n * n;
    double(*u)[n][n] = malloc(cells * sizeof(double)), (*v)[n][n] = malloc(cells * sizeof(double));
    double ms[BENCH_RUNS], check = 0, c0 = 0.4, c1 = 0.1;
    for (size_t i = 0; i < cells; i++)
        ((double *)u)[i] = ((double *)v)[i] = bench_input(i);
#pragma acc data copy(u[0:n], v[0:n])
    for (int r = 0; r < BENCH_RUNS; r++) {
        double start = bench_now();
        for (int step = 0; step < STEPS; step++) {
#pragma acc parallel loop collapse(3) present(u[0:n], v[0:n])
            for (int z = 1; z < n - 1; z++)
                for (int y = 1; y < n - 1; y++)
                    for (int x = 1; x < n - 1; x++)
                        v[z][y][x] =
                            c0 * u[z][y][x] + c1 * (u[z][y][x - 1] + u[z][y][x + 1] + u[z][y - 1][x] +
                                                    u[z][y + 1][x] + u[z - 1][y][x] + u[z + 1][y][x]);
            double(*t)[n][n] = u;
            u = v;
            v = t;
        }
        ms[r] = bench_now() - start;
    }
    for (size_t i = 0; i < cells; i++)
        check += (((double *)u)[i] + ((double *)v)[i]) * bench_input(i + 3);
    bench_report("heat3d", ms, check);
}
