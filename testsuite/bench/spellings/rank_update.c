/* The lower triangle of A B' + B A'. -DPLAIN makes two full products, which is twice the arithmetic. */
/* test: arguments 70
 * test: also -DPLAIN
 * test: ignore ms=[0-9.]*
 * test: tolerance 1e-9 */
#include "../bench.h"

int main(int argc, char **argv)
{
    int n = bench_size(argc, argv, 3072);
    double *a = malloc(sizeof(double) * n * n), *b = malloc(sizeof(double) * n * n),
           *c = calloc((size_t)n * n, sizeof *c);
    double ms[BENCH_RUNS], check = 0;
    for (int k = 0; k < n * n; k++) {
        a[k] = bench_input(k);
        b[k] = bench_input(k + 7);
    }
#pragma acc data copyin(a[0:n * n], b[0:n * n]) copy(c[0:n * n])
    for (int r = 0; r < BENCH_RUNS; r++) {
        double start = bench_now();
#pragma acc kernels
        {
#ifdef PLAIN
            for (int i = 0; i < n; i++)
                for (int j = 0; j < n; j++)
                    for (int k = 0; k < n; k++)
                        c[i * n + j] += a[i * n + k] * b[j * n + k];
            for (int i = 0; i < n; i++)
                for (int j = 0; j < n; j++)
                    for (int k = 0; k < n; k++)
                        c[i * n + j] += b[i * n + k] * a[j * n + k];
#else
            for (int i = 0; i < n; i++)
                for (int j = 0; j <= i; j++)
                    for (int k = 0; k < n; k++)
                        c[i * n + j] += a[i * n + k] * b[j * n + k] + b[i * n + k] * a[j * n + k];
#endif
        }
        ms[r] = bench_now() - start;
    }
    for (int i = 0; i < n; i++)
        for (int j = 0; j <= i; j++)
            check += c[i * n + j] * bench_input(i * n + j + 3);
    bench_report("rank_update", ms, check);
    free(a);
    free(b);
    free(c);
}
