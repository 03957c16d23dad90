/* Implicit diffusion, one axis at a time: a tridiagonal solve along every line, the contiguous ones included.
 */
/* test: arguments 12
 * test: ignore ms=[0-9.]*
 * test: tolerance 1e-9 */
#include "../bench.h"

enum { STEPS = 4, LONGEST = 512 };

/* The line (a, b) starts at a * outer + b * inner, and its points are `along` apart. */
static void solve_lines(int n, int outer, int inner, int along, double *u, const double *k)
{
#pragma acc parallel loop collapse(2) present(u, k)
    for (int a = 0; a < n; a++)
        for (int b = 0; b < n; b++) {
            double upper[LONGEST], factor = 0, value = 0;
            int first = a * outer + b * inner;
            for (int i = 0; i < n; i++) {
                double here = k[first + i * along], pivot = 1 / (1 + 2 * here - here * factor);
                upper[i] = factor = here * pivot;
                u[first + i * along] = value = (u[first + i * along] + here * value) * pivot;
            }
            for (int i = n - 2; i >= 0; i--)
                u[first + i * along] += upper[i] * u[first + (i + 1) * along];
        }
}

int main(int argc, char **argv)
{
    int n = bench_size(argc, argv, 384);
    if (n < 1 || n > LONGEST)
        return 2;
    size_t cells = (size_t)n * n * n;
    double *u = malloc(cells * sizeof *u), *k = malloc(cells * sizeof *k);
    double ms[BENCH_RUNS], check = 0;
    for (size_t c = 0; c < cells; c++) {
        u[c] = bench_input(c);
        k[c] = 0.1 * bench_input(c + 7);
    }
#pragma acc data copy(u[0:cells]) copyin(k[0:cells])
    for (int r = 0; r < BENCH_RUNS; r++) {
        double start = bench_now();
        for (int t = 0; t < STEPS; t++) {
            solve_lines(n, n * n, n, 1, u, k);
            solve_lines(n, n * n, 1, n, u, k);
            solve_lines(n, n, 1, n * n, u, k);
        }
        ms[r] = bench_now() - start;
    }
    for (size_t c = 0; c < cells; c++)
        check += u[c] * bench_input(c + 3);
    bench_report("adi", ms, check);
    free(u);
    free(k);
}
