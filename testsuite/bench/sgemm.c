/* The textbook matrix product in single precision. dgemm.c is the same source in double. */
/* test: arguments 70
 * test: ignore ms=[0-9.]*
 * test: tolerance 1e-5 */
#include "bench.h"

#ifndef REAL
#define REAL float
#define NAME "sgemm"
#endif

int main(int argc, char **argv)
{
    int n = bench_size(argc, argv, 5120);
    size_t cells = (size_t)n * n;
    REAL *restrict a = malloc(cells * sizeof *a), *restrict b = malloc(cells * sizeof *b);
    REAL *restrict c = malloc(cells * sizeof *c);
    double ms[BENCH_RUNS], check = 0;
    for (size_t i = 0; i < cells; i++) {
        a[i] = bench_input(i);
        b[i] = bench_input(i + 7);
    }
#pragma acc data copyin(a[0:cells], b[0:cells]) copyout(c[0:cells])
    for (int r = 0; r < BENCH_RUNS; r++) {
        double start = bench_now();
#pragma acc parallel loop collapse(2)
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++) {
                REAL sum = 0;
#pragma acc loop seq
                for (int k = 0; k < n; k++)
                    sum += a[i * n + k] * b[k * n + j];
                c[i * n + j] = sum;
            }
        ms[r] = bench_now() - start;
    }
    for (size_t i = 0; i < cells; i++)
        check += c[i] * bench_input(i + 3);
    bench_report(NAME, ms, check);
}
