/* A sum reduction in double precision, data resident. */
/* test: arguments 100003
 * test: ignore ms=[0-9.]*
 * test: tolerance 1e-9 */
#include "bench.h"

int main(int argc, char **argv)
{
    int n = bench_size(argc, argv, 1 << 27);
    double *x = malloc(n * sizeof *x), *y = malloc(n * sizeof *y);
    double ms[BENCH_RUNS], check = 0;
    for (int i = 0; i < n; i++) {
        x[i] = bench_input(i);
        y[i] = bench_input(i + 7);
    }
#pragma acc data copyin(x[0:n], y[0:n])
    for (int r = 0; r < BENCH_RUNS; r++) {
        double start = bench_now(), sum = 0;
#pragma acc parallel loop reduction(+:sum)
        for (int i = 0; i < n; i++)
            sum += x[i] * y[i];
        ms[r] = bench_now() - start;
        check += sum;
    }
    bench_report("dot", ms, check);
}
