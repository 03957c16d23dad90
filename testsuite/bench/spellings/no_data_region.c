/* A beginner's time loop: every region copies its arrays in and out. -DPLAIN puts a data region round the
 * loop. */
/* test: arguments 30
 * test: also -DPLAIN
 * test: ignore ms=[0-9.]*
 * test: tolerance 1e-9 */
#include "../bench.h"

enum { STEPS = 100 };

static void sweep(int n, const double *from, double *to)
{
#pragma acc parallel loop collapse(2) copyin(from[0:n * n]) copy(to[0:n * n])
    for (int y = 1; y < n - 1; y++)
        for (int x = 1; x < n - 1; x++)
            to[y * n + x] = 0.25 * (from[y * n + x - 1] + from[y * n + x + 1] + from[(y - 1) * n + x] +
                                    from[(y + 1) * n + x]);
}

int main(int argc, char **argv)
{
    int n = bench_size(argc, argv, 2048);
    double *u = malloc(sizeof(double) * n * n), *v = malloc(sizeof(double) * n * n), ms[BENCH_RUNS],
           check = 0;
    for (int c = 0; c < n * n; c++)
        u[c] = v[c] = bench_input(c);
    for (int r = 0; r < BENCH_RUNS; r++) {
        double start = bench_now();
#ifdef PLAIN
#pragma acc data copy(u[0:n * n], v[0:n * n])
#endif
        for (int t = 0; t < STEPS; t += 2) {
            sweep(n, u, v);
            sweep(n, v, u);
        }
        ms[r] = bench_now() - start;
    }
    for (int c = 0; c < n * n; c++)
        check += (u[c] + 0.5 * v[c]) * bench_input(c + 3);
    bench_report("no_data_region", ms, check);
    free(u);
    free(v);
}
