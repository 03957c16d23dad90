/* V-cycles for Poisson's equation: red-black smoothing, and most launches on grids too small to fill a card.
 */
/* test: arguments 4
 * test: ignore ms=[0-9.]*
 * test: tolerance 1e-9 */
#include "../bench.h"

enum { CYCLES = 20, MOST_LEVELS = 16 };

typedef struct {
    int n;
    double *u, *f, *r;
} Level;

static void smooth(Level level, int sweeps)
{
    int n = level.n;
    double *u = level.u, *f = level.f;
    for (int pass = 0; pass < 2 * sweeps; pass++) {
#pragma acc parallel loop present(u, f)
        for (int i = 1; i < n - 1; i++)
#pragma acc loop
            for (int j = 1 + (i + pass) % 2; j < n - 1; j += 2)
                u[i * n + j] = 0.25 * (u[i * n + j - 1] + u[i * n + j + 1] + u[(i - 1) * n + j] +
                                       u[(i + 1) * n + j] + f[i * n + j]);
    }
}

static void cycle(const Level *level)
{
    smooth(level[0], 2);
    if (level->n == 3)
        return;
    int n = level[0].n, m = level[1].n;
    double *u = level[0].u, *f = level[0].f, *r = level[0].r, *error = level[1].u, *coarse = level[1].f;
#pragma acc parallel loop collapse(2) present(u, f, r)
    for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
            r[i * n + j] = f[i * n + j] - 4 * u[i * n + j] + u[i * n + j - 1] + u[i * n + j + 1] +
                           u[(i - 1) * n + j] + u[(i + 1) * n + j];
#pragma acc parallel loop collapse(2) present(r, error, coarse)
    for (int i = 1; i < m - 1; i++)
        for (int j = 1; j < m - 1; j++) {
            int c = 2 * i * n + 2 * j;
            coarse[i * m + j] = r[c] + 0.5 * (r[c - 1] + r[c + 1] + r[c - n] + r[c + n]) +
                                0.25 * (r[c - n - 1] + r[c - n + 1] + r[c + n - 1] + r[c + n + 1]);
            error[i * m + j] = 0;
        }
    cycle(level + 1);
#pragma acc parallel loop collapse(2) present(u, error)
    for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
            u[i * n + j] += 0.25 * (error[i / 2 * m + j / 2] + error[i / 2 * m + (j + 1) / 2] +
                                    error[(i + 1) / 2 * m + j / 2] + error[(i + 1) / 2 * m + (j + 1) / 2]);
    smooth(level[0], 2);
}

int main(int argc, char **argv)
{
    int depth = bench_size(argc, argv, 10), n = (1 << depth) + 1; /* the size is a count of levels */
    Level levels[MOST_LEVELS];
    double ms[BENCH_RUNS], check = 0;
    if (depth < 1 || depth >= MOST_LEVELS)
        return 2;
    for (int k = 0; k < depth; k++) {
        int side = (1 << (depth - k)) + 1, cells = side * side;
        double *u = calloc(cells, sizeof *u), *f = calloc(cells, sizeof *f), *r = calloc(cells, sizeof *r);
        for (int c = 0; k == 0 && c < cells; c++)
            f[c] = bench_input(c);
#pragma acc enter data copyin(u[0:cells], f[0:cells], r[0:cells])
        levels[k] = (Level){side, u, f, r};
    }
    for (int run = 0; run < BENCH_RUNS; run++) {
        double start = bench_now();
        for (int k = 0; k < CYCLES; k++)
            cycle(levels);
        ms[run] = bench_now() - start;
    }
    double *u = levels[0].u;
#pragma acc update self(u[0:n * n])
    for (int c = 0; c < n * n; c++)
        check += u[c] * bench_input(c + 3);
    bench_report("multigrid", ms, check);
}
