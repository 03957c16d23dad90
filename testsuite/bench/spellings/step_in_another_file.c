/* A time loop whose step is compiled on its own. -DPLAIN puts both in one file. */
/* test: arguments 70
 * test: sources parts/step.c
 * test: report up to 8 steps a pass, on strips of 64
 * test: also -DPLAIN
 * test: ignore ms=[0-9.]*
 * test: tolerance 1e-9 */
#include "../bench.h"

enum { STEPS = 48 };

void step(int n, const double *from, double *to);
#ifdef PLAIN
#define INCLUDED
#include "parts/step.c"
#endif

int main(int argc, char **argv)
{
    int n = bench_size(argc, argv, 8192);
    size_t cells = (size_t)n * n;
    double *u = malloc(cells * sizeof *u), *v = malloc(cells * sizeof *v), ms[BENCH_RUNS], check = 0;
    for (size_t c = 0; c < cells; c++)
        u[c] = v[c] = bench_input(c);
#pragma acc data copy(u[0:cells], v[0:cells])
    for (int r = 0; r < BENCH_RUNS; r++) {
        double start = bench_now();
        for (int t = 0; t < STEPS; t++) {
            step(n, u, v);
            double *spare = u;
            u = v;
            v = spare;
        }
        ms[r] = bench_now() - start;
    }
    for (size_t c = 0; c < cells; c++)
        check += u[c] * bench_input(c + 3);
    bench_report("step_in_another_file", ms, check);
    free(u);
    free(v);
}
