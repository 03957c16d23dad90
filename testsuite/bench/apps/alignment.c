/* Edit distances of all prefixes of two strings. Each cell needs three earlier ones, so no loop is parallel
 * as written. */
/* test: arguments 70
 * test: ignore ms=[0-9.]*
 * test: tolerance 1e-9 */
#include "../bench.h"

static inline int least(int a, int b)
{
    return a < b ? a : b;
}

int main(int argc, char **argv)
{
    int n = bench_size(argc, argv, 8192), width = n + 1;
    size_t cells = (size_t)width * width;
    int *cost = calloc(cells, sizeof *cost);
    char *a = malloc(n), *b = malloc(n);
    double ms[BENCH_RUNS], check = 0;
    for (int i = 0; i < n; i++) {
        a[i] = (char)(4 * bench_input(i));
        b[i] = (char)(4 * bench_input(i + n));
        cost[i + 1] = cost[(i + 1) * width] = i + 1;
    }
#pragma acc data copyin(a[0:n], b[0:n]) copy(cost[0:cells])
    for (int r = 0; r < BENCH_RUNS; r++) {
        double start = bench_now();
#pragma acc kernels
        for (int i = 1; i <= n; i++)
            for (int j = 1; j <= n; j++)
                cost[i * width + j] = least(cost[(i - 1) * width + j - 1] + (a[i - 1] != b[j - 1]),
                                            1 + least(cost[(i - 1) * width + j], cost[i * width + j - 1]));
        ms[r] = bench_now() - start;
    }
    for (size_t c = 0; c < cells; c++)
        check += cost[c] * bench_input(c + 3);
    bench_report("alignment", ms, check);
    free(cost);
    free(a);
    free(b);
}
