/* One region that copies a malloc'd gigabyte in and out again: transfers are the whole cost. */
/* test: arguments 100003
 * test: ignore ms=[0-9.]*
 * test: tolerance 1e-9 */
#include "bench.h"

int main(int argc, char **argv)
{
    int n = bench_size(argc, argv, 1 << 27);
    double *x = malloc(n * sizeof *x);
    double ms[BENCH_RUNS], check = 0;
    for (int i = 0; i < n; i++)
        x[i] = bench_input(i);
    for (int r = 0; r < BENCH_RUNS; r++) {
        double start = bench_now();
#pragma acc parallel loop copy(x[0:n])
        for (int i = 0; i < n; i++)
            x[i] = 0.5 * x[i] + 1;
        ms[r] = bench_now() - start;
    }
    for (int i = 0; i < n; i++)
        check += x[i] * bench_input(i + 3);
    bench_report("transfer", ms, check);
}
