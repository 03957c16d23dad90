/* Reaction and diffusion of two species on a periodic grid: one nest writes both. */
/* test: arguments 70
 * test: ignore ms=[0-9.]*
 * test: tolerance 1e-5 */
#include "../bench.h"

enum { STEPS = 48 };

static void step(int n, const float *u, const float *v, float *next_u, float *next_v)
{
#pragma acc parallel loop collapse(2) present(u, v, next_u, next_v)
    for (int y = 0; y < n; y++)
        for (int x = 0; x < n; x++) {
            int c = y * n + x, west = y * n + (x + n - 1) % n, east = y * n + (x + 1) % n;
            int south = (y + n - 1) % n * n + x, north = (y + 1) % n * n + x;
            float reaction = u[c] * v[c] * v[c];
            float spread_u = u[west] + u[east] + u[south] + u[north] - 4 * u[c];
            float spread_v = v[west] + v[east] + v[south] + v[north] - 4 * v[c];
            next_u[c] = u[c] + 0.16f * spread_u - reaction + 0.04f * (1 - u[c]);
            next_v[c] = v[c] + 0.08f * spread_v + reaction - 0.1f * v[c];
        }
}

int main(int argc, char **argv)
{
    int n = bench_size(argc, argv, 8192);
    size_t cells = (size_t)n * n;
    float *u = malloc(cells * sizeof *u), *v = malloc(cells * sizeof *v);
    float *spare_u = malloc(cells * sizeof *u), *spare_v = malloc(cells * sizeof *v);
    double ms[BENCH_RUNS], check = 0;
    for (size_t c = 0; c < cells; c++) {
        u[c] = (float)bench_input(c);
        v[c] = 0.5f * (float)bench_input(c + 7);
    }
#pragma acc data copy(u[0:cells], v[0:cells]) create(spare_u[0:cells], spare_v[0:cells])
    for (int r = 0; r < BENCH_RUNS; r++) {
        double start = bench_now();
        for (int t = 0; t < STEPS; t += 2) {
            step(n, u, v, spare_u, spare_v);
            step(n, spare_u, spare_v, u, v);
        }
        ms[r] = bench_now() - start;
    }
    for (size_t c = 0; c < cells; c++)
        check += (u[c] + 0.5 * v[c]) * bench_input(c + 3);
    bench_report("gray_scott", ms, check);
    free(u);
    free(v);
    free(spare_u);
    free(spare_v);
}
