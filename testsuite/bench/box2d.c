/* A 9-point smoother in float, on an image with a border of one cell, so that its rows are not aligned. */
/* test: arguments 150
 * test: ignore ms=[0-9.]*
 * test: tolerance 1e-5 */
#include "bench.h"

enum { STEPS = 48 };

static void smooth(int n, const float *restrict in, float *restrict out)
{
    int pitch = n + 2;
#pragma acc parallel loop collapse(2) present(in[0:pitch * pitch], out[0:pitch * pitch])
    for (int y = 1; y <= n; y++)
        for (int x = 1; x <= n; x++) {
            int at = y * pitch + x;
            float sides = in[at - 1] + in[at + 1] + in[at - pitch] + in[at + pitch];
            float corners = in[at - pitch - 1] + in[at - pitch + 1] + in[at + pitch - 1] + in[at + pitch + 1];
            out[at] = 0.25f * in[at] + 0.125f * sides + 0.0625f * corners;
        }
}

int main(int argc, char **argv)
{
    int n = bench_size(argc, argv, 12288);
    size_t cells = (size_t)(n + 2) * (n + 2);
    float *a = malloc(cells * sizeof *a), *b = malloc(cells * sizeof *b);
    double ms[BENCH_RUNS], check = 0;
    for (size_t i = 0; i < cells; i++)
        a[i] = b[i] = (float)bench_input(i);
#pragma acc data copy(a[0:cells], b[0:cells])
    for (int r = 0; r < BENCH_RUNS; r++) {
        double start = bench_now();
        for (int step = 0; step < STEPS; step += 2) {
            smooth(n, a, b);
            smooth(n, b, a);
        }
        ms[r] = bench_now() - start;
    }
    for (size_t i = 0; i < cells; i++)
        check += (a[i] + b[i]) * bench_input(i + 3);
    bench_report("box2d", ms, check);
}
