/* y = a*x + y in single precision, data resident. */
/* test: arguments 100003
 * test: ignore ms=[0-9.]*
 * test: tolerance 1e-5 */
#include "bench.h"

static void saxpy(int n, float a, const float *restrict x, float *restrict y)
{
#pragma acc kernels present(x[0:n], y[0:n])
    for (int i = 0; i < n; ++i)
        y[i] = a * x[i] + y[i];
}

int main(int argc, char **argv)
{
    int n = bench_size(argc, argv, 1 << 28);
    float *x = malloc(n * sizeof *x), *y = malloc(n * sizeof *y);
    double ms[BENCH_RUNS], check = 0;
    for (int i = 0; i < n; i++) {
        x[i] = bench_input(i);
        y[i] = bench_input(i + 7);
    }
#pragma acc data copyin(x[0:n]) copy(y[0:n])
    for (int r = 0; r < BENCH_RUNS; r++) {
        double start = bench_now();
        saxpy(n, 2.0f, x, y);
        ms[r] = bench_now() - start;
    }
    for (int i = 0; i < n; i++)
        check += y[i] * bench_input(i + 3);
    bench_report("saxpy", ms, check);
}
