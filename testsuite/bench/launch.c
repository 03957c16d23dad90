/* Two thousand tiny regions in a host loop: the cost of entering a region. */
/* test: arguments 200
 * test: ignore ms=[0-9.]*
 * test: tolerance 1e-9 */
#include "bench.h"

enum { STEPS = 2000 };

int main(int argc, char **argv)
{
    int n = bench_size(argc, argv, 4096);
    double *x = calloc(n, sizeof *x);
    double ms[BENCH_RUNS], check = 0;
#pragma acc data copy(x[0:n])
    for (int r = 0; r < BENCH_RUNS; r++) {
        double start = bench_now();
        for (int step = 0; step < STEPS; step++) {
#pragma acc parallel loop present(x[0:n])
            for (int i = 0; i < n; i++)
                x[i] = 0.999 * x[i] + (i ^ step) % 7;
        }
        ms[r] = bench_now() - start;
    }
    for (int i = 0; i < n; i++)
        check += x[i] * bench_input(i + 3);
    bench_report("launch", ms, check);
}
