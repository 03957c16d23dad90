/* One nest updates a matrix along its rows and another along its columns. The second is symmetric, so -DPLAIN
 * uses rows. */
/* test: arguments 70
 * test: also -DPLAIN
 * test: ignore ms=[0-9.]*
 * test: tolerance 1e-9 */
#include "../bench.h"

#ifdef PLAIN
#define ACROSS(i, j) ((i)*n + (j))
#else
#define ACROSS(i, j) ((j)*n + (i))
#endif

int main(int argc, char **argv)
{
    int n = bench_size(argc, argv, 12000);
    size_t cells = (size_t)n * n;
    double *sum = calloc(cells, sizeof *sum), *term = malloc(cells * sizeof *term), ms[BENCH_RUNS], check = 0;
    for (size_t c = 0; c < cells; c++)
        term[c] = bench_input(c / n * (c % n));
#pragma acc data copy(sum[0:cells], term[0:cells])
    for (int r = 0; r < BENCH_RUNS; r++) {
        double start = bench_now();
#pragma acc parallel loop collapse(2)
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++) {
                sum[i * n + j] += term[ACROSS(i, j)];
                term[ACROSS(i, j)] *= 0.5;
            }
        ms[r] = bench_now() - start;
    }
    for (size_t c = 0; c < cells; c++)
        check += (sum[c] + term[c]) * bench_input(c + 3);
    bench_report("transposed_update", ms, check);
    free(sum);
    free(term);
}
