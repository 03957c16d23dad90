/* The spread of a front through a maze, in integers. -DPLAIN keeps the same whole numbers in floats. */
/* test: arguments 140
 * test: report up to 8 steps a pass, on strips of 128
 * test: also -DPLAIN
 * test: ignore ms=[0-9.]*
 * test: tolerance 1e-9 */
#include "../bench.h"

enum { STEPS = 48 };

#ifdef PLAIN
typedef float Cost;
#else
typedef int Cost;
#endif

#define LESSER(a, b) ((a) < (b) ? (a) : (b))

int main(int argc, char **argv)
{
    int n = bench_size(argc, argv, 8192);
    size_t cells = (size_t)n * n;
    Cost *u = malloc(cells * sizeof *u), *v = malloc(cells * sizeof *v);
    double ms[BENCH_RUNS], check = 0;
    for (size_t c = 0; c < cells; c++)
        u[c] = v[c] = (Cost)(int)(1000000 * bench_input(c));
#pragma acc data copy(u[0:cells], v[0:cells])
    for (int r = 0; r < BENCH_RUNS; r++) {
        double start = bench_now();
        for (int t = 0; t < STEPS; t++) {
#pragma acc parallel loop collapse(2) present(u, v)
            for (int y = 1; y < n - 1; y++)
                for (int x = 1; x < n - 1; x++) {
                    int c = y * n + x;
                    Cost across = LESSER(u[c - 1], u[c + 1]) + 1, down = LESSER(u[c - n], u[c + n]) + 2;
                    Cost nearest = LESSER(across, down);
                    v[c] = LESSER(u[c], nearest);
                }
            Cost *spare = u;
            u = v;
            v = spare;
        }
        ms[r] = bench_now() - start;
    }
    for (size_t c = 0; c < cells; c++)
        check += u[c] * bench_input(c + 3);
    bench_report("integer_stencil", ms, check);
    free(u);
    free(v);
}
