/* Maxwell's equations on a Yee grid: three fields updated in place, and a point source at every step. */
/* test: arguments 70
 * test: ignore ms=[0-9.]*
 * test: tolerance 1e-9 */
#include "../bench.h"

#include <math.h>

enum { STEPS = 24 };

int main(int argc, char **argv)
{
    int n = bench_size(argc, argv, 8192);
    size_t cells = (size_t)n * n;
    double *ez = malloc(cells * sizeof *ez), *hx = calloc(cells, sizeof *hx), *hy = calloc(cells, sizeof *hy);
    double ms[BENCH_RUNS], check = 0;
    const double courant = 0.5;
    for (size_t c = 0; c < cells; c++)
        ez[c] = bench_input(c);
#pragma acc data copy(ez[0:cells], hx[0:cells], hy[0:cells])
    for (int r = 0; r < BENCH_RUNS; r++) {
        double start = bench_now();
        for (int t = 0; t < STEPS; t++) {
#pragma acc parallel loop collapse(2)
            for (int i = 0; i < n; i++)
                for (int j = 0; j < n - 1; j++)
                    hx[i * n + j] -= courant * (ez[i * n + j + 1] - ez[i * n + j]);
#pragma acc parallel loop collapse(2)
            for (int i = 0; i < n - 1; i++)
                for (int j = 0; j < n; j++)
                    hy[i * n + j] += courant * (ez[(i + 1) * n + j] - ez[i * n + j]);
#pragma acc parallel loop collapse(2)
            for (int i = 1; i < n - 1; i++)
                for (int j = 1; j < n - 1; j++)
                    ez[i * n + j] += courant * ((hy[i * n + j] - hy[(i - 1) * n + j]) -
                                                (hx[i * n + j] - hx[i * n + j - 1]));
            double pulse = sin(0.3 * t);
#pragma acc serial
            ez[n / 2 * n + n / 3] += pulse;
        }
        ms[r] = bench_now() - start;
    }
    for (size_t c = 0; c < cells; c++)
        check += (ez[c] * ez[c] + 0.5 * hx[c] * hx[c] + 0.25 * hy[c] * hy[c]) * bench_input(c + 3);
    bench_report("fdtd2d", ms, check);
    free(ez);
    free(hx);
    free(hy);
}
