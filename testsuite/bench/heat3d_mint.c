/* The work of heat3d.c in Mint, on pointer tables over one contiguous block. */
/* test: arguments 30
 * test: ignore ms=[0-9.]*
 * test: tolerance 1e-9 */
#include "bench.h"

enum { STEPS = 24 };

static double ***new_grid(int n)
{
    size_t rows = (size_t)n * n;
    double ***grid = malloc(n * sizeof *grid), **row = malloc(rows * sizeof *row);
    double *cell = malloc(rows * n * sizeof *cell);
    for (int z = 0; z < n; z++)
        grid[z] = row + (size_t)z * n;
    for (size_t r = 0; r < rows; r++)
        row[r] = cell + r * n;
    for (size_t i = 0; i < rows * n; i++)
        cell[i] = bench_input(i);
    return grid;
}

int main(int argc, char **argv)
{
    int n = bench_size(argc, argv, 512);
    double ***u = new_grid(n), ***v = new_grid(n);
    double ms[BENCH_RUNS], check = 0, c0 = 0.4, c1 = 0.1;
#pragma mint copy(u, toDevice, n, n, n)
#pragma mint copy(v, toDevice, n, n, n)
#pragma mint parallel default(shared)
    {
        for (int r = 0; r < BENCH_RUNS; r++) {
            double start = bench_now();
            int step = 0;
            while (step < STEPS) {
                step++;
#pragma mint for nest(all) tile(16, 16, 1)
                for (int z = 1; z <= n - 2; z++)
                    for (int y = 1; y <= n - 2; y++)
                        for (int x = 1; x <= n - 2; x++)
                            v[z][y][x] =
                                c0 * u[z][y][x] + c1 * (u[z][y][x - 1] + u[z][y][x + 1] + u[z][y - 1][x] +
                                                        u[z][y + 1][x] + u[z - 1][y][x] + u[z + 1][y][x]);
#pragma mint single
                {
                    double ***t = u;
                    u = v;
                    v = t;
                }
            }
            ms[r] = bench_now() - start;
        }
    }
#pragma mint copy(u, fromDevice, n, n, n)
#pragma mint copy(v, toHost, n, n, n)
    for (size_t i = 0; i < (size_t)n * n * n; i++)
        check += (u[0][0][i] + v[0][0][i]) * bench_input(i + 3);
    bench_report("heat3d_mint", ms, check);
}
