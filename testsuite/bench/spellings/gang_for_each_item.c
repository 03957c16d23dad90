/* Millions of table look-ups, each given a gang although its inner loops are a few iterations long. -DPLAIN
 * has no levels. */
/* test: arguments 40
 * test: also -DPLAIN
 * test: ignore ms=[0-9.]*
 * test: tolerance 1e-9 */
#include "../bench.h"

enum { ENTRIES = 4096, TERMS = 8 };

#ifdef PLAIN
#pragma acc routine seq
#else
#pragma acc routine vector
#endif
static double series(const double *table, int entry, double x)
{
    double sum = 0;
#ifndef PLAIN
#pragma acc loop vector reduction(+:sum)
#endif
    for (int k = 0; k < 2 + entry % (TERMS - 1); k++)
        sum += table[entry * TERMS + k] / (x + k + 1);
    return sum;
}

int main(int argc, char **argv)
{
    int n = bench_size(argc, argv, 1 << 22);
    static double table[ENTRIES * TERMS];
    double *result = malloc(n * sizeof *result), ms[BENCH_RUNS], check = 0;
    for (int k = 0; k < ENTRIES * TERMS; k++)
        table[k] = bench_input(k);
#pragma acc data copyin(table) copyout(result[0:n])
    for (int r = 0; r < BENCH_RUNS; r++) {
        double start = bench_now();
#ifdef PLAIN
#pragma acc parallel loop
#else
#pragma acc parallel loop gang
#endif
        for (int i = 0; i < n; i++) {
            unsigned seed = (unsigned)i;
            double total = 0;
            for (int part = 0; part < 12; part++) {
                seed = seed * 1664525u + 1013904223u;
                total += series(table, (int)(seed >> 20), (seed & 1023) / 1024.0);
            }
            result[i] = total;
        }
        ms[r] = bench_now() - start;
    }
    for (int i = 0; i < n; i++)
        check += result[i] * bench_input(i + 3);
    bench_report("gang_for_each_item", ms, check);
    free(result);
}
