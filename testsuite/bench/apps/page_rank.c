/* PageRank on a graph whose rows follow a power law: most have a few links, and some have a hundred thousand.
 */
/* test: arguments 500
 * test: ignore ms=[0-9.]*
 * test: tolerance 1e-9 */
#include "../bench.h"

enum { STEPS = 10 };

int main(int argc, char **argv)
{
    int n = bench_size(argc, argv, 1 << 22), *first = malloc((n + 1) * sizeof *first);
    first[0] = 0;
    for (int i = 0; i < n; i++)
        first[i + 1] = first[i] + 1 + (int)(1 / (bench_input(i) + 16.0 / n));
    int links = first[n], *source = malloc(links * sizeof *source);
    double *weight = malloc(links * sizeof *weight), *rank = malloc(n * sizeof *rank),
           *next = malloc(n * sizeof *next);
    double ms[BENCH_RUNS], check = 0;
    for (int i = 0; i < n; i++) {
        rank[i] = bench_input(i + 7);
        for (int k = first[i]; k < first[i + 1]; k++) {
            source[k] = (int)(n * bench_input(k + 11));
            weight[k] = 1.0 / (first[i + 1] - first[i]);
        }
    }
#pragma acc data copyin(first[0:n + 1], source[0:links], weight[0:links]) copy(rank[0:n]) create(next[0:n])
    for (int r = 0; r < BENCH_RUNS; r++) {
        double start = bench_now();
        for (int t = 0; t < STEPS; t++) {
#pragma acc parallel loop
            for (int i = 0; i < n; i++) {
                double sum = 0;
#pragma acc loop reduction(+:sum)
                for (int k = first[i]; k < first[i + 1]; k++)
                    sum += weight[k] * rank[source[k]];
                next[i] = sum;
            }
#pragma acc parallel loop
            for (int i = 0; i < n; i++)
                rank[i] = 0.15 * rank[i] + 0.85 * next[i];
        }
        ms[r] = bench_now() - start;
    }
    for (int i = 0; i < n; i++)
        check += rank[i] * bench_input(i + 3);
    bench_report("page_rank", ms, check);
    free(first);
    free(source);
    free(weight);
    free(rank);
    free(next);
}
