/* An out-of-place transpose: one of the two accesses is strided however the loops are mapped. */
/* test: arguments 201
 * test: ignore ms=[0-9.]*
 * test: tolerance 1e-5 */
#include "bench.h"

int main(int argc, char **argv)
{
    int n = bench_size(argc, argv, 16384);
    size_t cells = (size_t)n * n;
    float *a = malloc(cells * sizeof *a), *b = malloc(cells * sizeof *b);
    double ms[BENCH_RUNS], check = 0;
    for (size_t i = 0; i < cells; i++)
        a[i] = bench_input(i);
#pragma acc data copyin(a[0:cells]) copyout(b[0:cells])
    for (int r = 0; r < BENCH_RUNS; r++) {
        double start = bench_now();
#pragma acc parallel loop collapse(2)
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++)
                b[j * n + i] = a[i * n + j];
        ms[r] = bench_now() - start;
    }
    for (size_t i = 0; i < cells; i++)
        check += b[i] * bench_input(i + 3);
    bench_report("transpose", ms, check);
}
