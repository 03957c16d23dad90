/* 7-point diffusion with a coefficient for each cell. */
/* test: arguments 24
 * test: ignore ms=[0-9.]*
 * test: tolerance 1e-9 */
#include "bench.h"

#define AT(z, y, x) (((z)*n + (y)) * n + (x))

enum { STEPS = 24 };

int main(int argc, char **argv)
{
    int n = bench_size(argc, argv, 512);
    size_t cells = (size_t)n * n * n;
    double *u = malloc(cells * sizeof *u), *v = malloc(cells * sizeof *v), *k = malloc(cells * sizeof *k);
    double ms[BENCH_RUNS], check = 0;
    for (size_t i = 0; i < cells; i++) {
        u[i] = v[i] = bench_input(i);
        k[i] = 0.05 + 0.1 * bench_input(i + 7);
    }
#pragma acc data copy(u[0:cells], v[0:cells]) copyin(k[0:cells])
    for (int r = 0; r < BENCH_RUNS; r++) {
        double start = bench_now();
        for (int step = 0; step < STEPS; step++) {
#pragma acc parallel loop collapse(3) present(u[0:cells], v[0:cells], k[0:cells])
            for (int z = 1; z < n - 1; z++)
                for (int y = 1; y < n - 1; y++)
                    for (int x = 1; x < n - 1; x++) {
                        double around = u[AT(z, y, x - 1)] + u[AT(z, y, x + 1)] + u[AT(z, y - 1, x)] +
                                        u[AT(z, y + 1, x)] + u[AT(z - 1, y, x)] + u[AT(z + 1, y, x)];
                        v[AT(z, y, x)] = u[AT(z, y, x)] + k[AT(z, y, x)] * (around - 6 * u[AT(z, y, x)]);
                    }
            double *t = u;
            u = v;
            v = t;
        }
        ms[r] = bench_now() - start;
    }
    for (size_t i = 0; i < cells; i++)
        check += (u[i] + v[i]) * bench_input(i + 3);
    bench_report("diffusion3d", ms, check);
}
