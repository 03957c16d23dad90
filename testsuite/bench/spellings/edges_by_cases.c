/* Heat with insulated edges, each handled by a case of its own with fixed subscripts. -DPLAIN clamps the
 * neighbours. */
/* test: arguments 70
 * test: report up to 8 steps a pass, on strips of 64
 * test: also -DPLAIN
 * test: ignore ms=[0-9.]*
 * test: tolerance 1e-9 */
#include "../bench.h"

enum { STEPS = 48 };

int main(int argc, char **argv)
{
    int n = bench_size(argc, argv, 8192);
    size_t cells = (size_t)n * n;
    double *u = malloc(cells * sizeof *u), *v = malloc(cells * sizeof *v), ms[BENCH_RUNS], check = 0;
    for (size_t c = 0; c < cells; c++)
        u[c] = bench_input(c);
#pragma acc data copy(u[0:cells]) create(v[0:cells])
    for (int r = 0; r < BENCH_RUNS; r++) {
        double start = bench_now();
        for (int t = 0; t < STEPS; t++) {
#pragma acc parallel loop collapse(2)
            for (int y = 0; y < n; y++)
                for (int x = 0; x < n; x++) {
                    double across, down;
#ifdef PLAIN
                    across = u[y * n + (x > 0 ? x - 1 : x)] + u[y * n + (x < n - 1 ? x + 1 : x)];
                    down = u[(y > 0 ? y - 1 : y) * n + x] + u[(y < n - 1 ? y + 1 : y) * n + x];
#else
                    if (x == 0)
                        across = u[y * n] + u[y * n + 1];
                    else if (x == n - 1)
                        across = u[y * n + n - 2] + u[y * n + n - 1];
                    else
                        across = u[y * n + x - 1] + u[y * n + x + 1];
                    if (y == 0)
                        down = u[x] + u[n + x];
                    else if (y == n - 1)
                        down = u[(n - 2) * n + x] + u[(n - 1) * n + x];
                    else
                        down = u[(y - 1) * n + x] + u[(y + 1) * n + x];
#endif
                    v[y * n + x] = 0.2 * (u[y * n + x] + across + down);
                }
#pragma acc parallel loop collapse(2)
            for (int y = 0; y < n; y++)
                for (int x = 0; x < n; x++)
                    u[y * n + x] = v[y * n + x];
        }
        ms[r] = bench_now() - start;
    }
    for (size_t c = 0; c < cells; c++)
        check += u[c] * bench_input(c + 3);
    bench_report("edges_by_cases", ms, check);
    free(u);
    free(v);
}
