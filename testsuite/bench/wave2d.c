/* The wave equation to fourth order in space, with a variable speed, on three rotating levels. */
/* test: arguments 150
 * test: ignore ms=[0-9.]*
 * test: tolerance 1e-9 */
#include "bench.h"

enum { STEPS = 48 };

int main(int argc, char **argv)
{
    int n = bench_size(argc, argv, 8192);
    size_t cells = (size_t)n * n, bytes = cells * sizeof(double);
    double *old = malloc(bytes), *now = malloc(bytes), *next = malloc(bytes), *speed = malloc(bytes);
    double ms[BENCH_RUNS], check = 0;
    for (size_t i = 0; i < cells; i++) {
        old[i] = now[i] = next[i] = bench_input(i);
        speed[i] = 0.01 + 0.01 * bench_input(i + 7);
    }
#pragma acc data copy(old[0:cells], now[0:cells], next[0:cells]) copyin(speed[0:cells])
    for (int r = 0; r < BENCH_RUNS; r++) {
        double start = bench_now();
        for (int step = 0; step < STEPS; step++) {
#pragma acc parallel loop collapse(2) present(old[0:cells], now[0:cells], next[0:cells], speed[0:cells])
            for (int y = 2; y < n - 2; y++)
                for (int x = 2; x < n - 2; x++) {
                    int at = y * n + x;
                    double near = now[at - 1] + now[at + 1] + now[at - n] + now[at + n];
                    double far = now[at - 2] + now[at + 2] + now[at - 2 * n] + now[at + 2 * n];
                    next[at] = 2 * now[at] - old[at] + speed[at] * (16 * near - 60 * now[at] - far);
                }
            double *t = old;
            old = now;
            now = next;
            next = t;
        }
        ms[r] = bench_now() - start;
    }
    for (size_t i = 0; i < cells; i++)
        check += (old[i] + now[i] + next[i]) * bench_input(i + 3);
    bench_report("wave2d", ms, check);
}
