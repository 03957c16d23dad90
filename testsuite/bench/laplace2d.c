/* Jacobi relaxation as tutorials write it: a sweep with a max reduction, then a copy back. */
/* test: arguments 101
 * test: ignore ms=[0-9.]*
 * test: tolerance 1e-9 */
#include "bench.h"
#include <math.h>

enum { STEPS = 24 };

int main(int argc, char **argv)
{
    int n = bench_size(argc, argv, 8192);
    size_t cells = (size_t)n * n;
    double *restrict a = malloc(cells * sizeof *a), *restrict next = malloc(cells * sizeof *next);
    double ms[BENCH_RUNS], check = 0;
    for (size_t i = 0; i < cells; i++)
        a[i] = bench_input(i);
#pragma acc data copy(a[0:cells]) create(next[0:cells])
    for (int r = 0; r < BENCH_RUNS; r++) {
        double start = bench_now(), error = 1;
        for (int step = 0; step < STEPS && error > 1e-12; step++) {
            error = 0;
#pragma acc parallel loop reduction(max:error)
            for (int y = 1; y < n - 1; y++)
#pragma acc loop reduction(max:error)
                for (int x = 1; x < n - 1; x++) {
                    next[y * n + x] = 0.25 * (a[y * n + x - 1] + a[y * n + x + 1] + a[(y - 1) * n + x] +
                                              a[(y + 1) * n + x]);
                    error = fmax(error, fabs(next[y * n + x] - a[y * n + x]));
                }
#pragma acc parallel loop
            for (int y = 1; y < n - 1; y++)
#pragma acc loop
                for (int x = 1; x < n - 1; x++)
                    a[y * n + x] = next[y * n + x];
        }
        ms[r] = bench_now() - start;
    }
    for (size_t i = 0; i < cells; i++)
        check += a[i] * bench_input(i + 3);
    bench_report("laplace2d", ms, check);
}
