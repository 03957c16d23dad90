/* The 5-point heat equation: a time loop that swaps two grids and that the host never looks into. */
/* test: arguments 150
 * test: ignore ms=[0-9.]*
 * test: tolerance 1e-9 */
#include "bench.h"

enum { STEPS = 48 };

int main(int argc, char **argv)
{
    int n = bench_size(argc, argv, 8192);
    size_t cells = (size_t)n * n;
    double *u = malloc(cells * sizeof *u), *v = malloc(cells * sizeof *v);
    double ms[BENCH_RUNS], check = 0, c0 = 0.6, c1 = 0.1;
    for (size_t i = 0; i < cells; i++)
        u[i] = v[i] = bench_input(i);
#pragma acc data copy(u[0:cells], v[0:cells])
    for (int r = 0; r < BENCH_RUNS; r++) {
        double start = bench_now();
        for (int step = 0; step < STEPS; step++) {
#pragma acc parallel loop collapse(2) present(u[0:cells], v[0:cells])
            for (int y = 1; y < n - 1; y++)
                for (int x = 1; x < n - 1; x++)
                    v[y * n + x] = c0 * u[y * n + x] + c1 * (u[y * n + x - 1] + u[y * n + x + 1] +
                                                             u[(y - 1) * n + x] + u[(y + 1) * n + x]);
            double *t = u;
            u = v;
            v = t;
        }
        ms[r] = bench_now() - start;
    }
    for (size_t i = 0; i < cells; i++)
        check += (u[i] + v[i]) * bench_input(i + 3);
    bench_report("heat2d", ms, check);
}
