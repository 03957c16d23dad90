/* A 256-bin histogram: every iteration contends for an atomic update. */
/* test: arguments 100003
 * test: ignore ms=[0-9.]*
 * test: tolerance 1e-9 */
#include "bench.h"

enum { BINS = 256 };

int main(int argc, char **argv)
{
    int n = bench_size(argc, argv, 1 << 28), bins[BINS] = {0};
    int *key = malloc(n * sizeof *key);
    double ms[BENCH_RUNS], check = 0;
    for (int i = 0; i < n; i++)
        key[i] = (int)(bench_input(i) * BINS);
#pragma acc data copyin(key[0:n]) copy(bins)
    for (int r = 0; r < BENCH_RUNS; r++) {
        double start = bench_now();
#pragma acc parallel loop
        for (int i = 0; i < n; i++) {
#pragma acc atomic update
            bins[key[i]]++;
        }
        ms[r] = bench_now() - start;
    }
    for (int b = 0; b < BINS; b++)
        check += bins[b] * bench_input(b);
    bench_report("histogram", ms, check);
}
