/* Finite volumes as codes are written: walls, a time step from the fastest wave, face fluxes, then the
 * update. */
/* test: arguments 40
 * test: ignore ms=[0-9.]*
 * test: tolerance 1e-9 */
#include "../bench.h"

#include <math.h>

enum { STEPS = 20 };

typedef struct {
    double *depth, *x, *y;
} Fields;

#define AT(row, column) ((row) * (n + 2) + (column))

static void reflect(int n, Fields q)
{
    double *h = q.depth, *hu = q.x, *hv = q.y;
#pragma acc parallel loop present(h, hu, hv)
    for (int k = 1; k <= n; k++) {
        h[AT(k, 0)] = h[AT(k, 1)];
        hu[AT(k, 0)] = -hu[AT(k, 1)];
        hv[AT(k, 0)] = hv[AT(k, 1)];
        h[AT(k, n + 1)] = h[AT(k, n)];
        hu[AT(k, n + 1)] = -hu[AT(k, n)];
        hv[AT(k, n + 1)] = hv[AT(k, n)];
    }
#pragma acc parallel loop present(h, hu, hv)
    for (int k = 1; k <= n; k++) {
        h[AT(0, k)] = h[AT(1, k)];
        hu[AT(0, k)] = hu[AT(1, k)];
        hv[AT(0, k)] = -hv[AT(1, k)];
        h[AT(n + 1, k)] = h[AT(n, k)];
        hu[AT(n + 1, k)] = hu[AT(n, k)];
        hv[AT(n + 1, k)] = -hv[AT(n, k)];
    }
}

static double fastest_wave(int n, Fields q)
{
    const double *h = q.depth, *hu = q.x, *hv = q.y;
    double fastest = 0;
#pragma acc parallel loop collapse(2) reduction(max:fastest) present(h, hu, hv)
    for (int i = 1; i <= n; i++)
        for (int j = 1; j <= n; j++)
            fastest =
                fmax(fastest, fmax(fabs(hu[AT(i, j)]), fabs(hv[AT(i, j)])) / h[AT(i, j)] + sqrt(h[AT(i, j)]));
    return fastest;
}

/* Lax-Friedrichs fluxes through the east and north faces of each cell. */
static void fluxes(int n, double speed, Fields q, Fields east, Fields north)
{
    const double *h = q.depth, *hu = q.x, *hv = q.y;
    double *fh = east.depth, *fu = east.x, *fv = east.y, *gh = north.depth, *gu = north.x, *gv = north.y;
#pragma acc parallel loop collapse(2) present(h, hu, hv, fh, fu, fv)
    for (int i = 1; i <= n; i++)
        for (int j = 0; j <= n; j++) {
            int a = AT(i, j), b = AT(i, j + 1);
            double ua = hu[a] / h[a], ub = hu[b] / h[b];
            fh[a] = 0.5 * (hu[a] + hu[b] - speed * (h[b] - h[a]));
            fu[a] =
                0.5 * (hu[a] * ua + hu[b] * ub + 0.5 * (h[a] * h[a] + h[b] * h[b]) - speed * (hu[b] - hu[a]));
            fv[a] = 0.5 * (hv[a] * ua + hv[b] * ub - speed * (hv[b] - hv[a]));
        }
#pragma acc parallel loop collapse(2) present(h, hu, hv, gh, gu, gv)
    for (int i = 0; i <= n; i++)
        for (int j = 1; j <= n; j++) {
            int a = AT(i, j), b = AT(i + 1, j);
            double va = hv[a] / h[a], vb = hv[b] / h[b];
            gh[a] = 0.5 * (hv[a] + hv[b] - speed * (h[b] - h[a]));
            gu[a] = 0.5 * (hu[a] * va + hu[b] * vb - speed * (hu[b] - hu[a]));
            gv[a] =
                0.5 * (hv[a] * va + hv[b] * vb + 0.5 * (h[a] * h[a] + h[b] * h[b]) - speed * (hv[b] - hv[a]));
        }
}

static void advance(int n, double dt, double *q, const double *f, const double *g)
{
#pragma acc parallel loop collapse(2) present(q, f, g)
    for (int i = 1; i <= n; i++)
        for (int j = 1; j <= n; j++)
            q[AT(i, j)] -= dt * (f[AT(i, j)] - f[AT(i, j - 1)] + g[AT(i, j)] - g[AT(i - 1, j)]);
}

static Fields new_fields(size_t cells)
{
    double *depth = calloc(cells, sizeof *depth), *x = calloc(cells, sizeof *x),
           *y = calloc(cells, sizeof *y);
    for (size_t c = 0; c < cells; c++)
        depth[c] = 1 + bench_input(c);
#pragma acc enter data copyin(depth[0:cells], x[0:cells], y[0:cells])
    return (Fields){depth, x, y};
}

static void free_fields(Fields fields, size_t cells)
{
    double *depth = fields.depth, *x = fields.x, *y = fields.y;
#pragma acc exit data delete(depth[0:cells], x[0:cells], y[0:cells])
    free(depth);
    free(x);
    free(y);
}

int main(int argc, char **argv)
{
    int n = bench_size(argc, argv, 6000);
    size_t cells = (size_t)(n + 2) * (n + 2);
    Fields q = new_fields(cells), east = new_fields(cells), north = new_fields(cells);
    double ms[BENCH_RUNS], check = 0;
    for (int r = 0; r < BENCH_RUNS; r++) {
        double start = bench_now();
        for (int t = 0; t < STEPS; t++) {
            reflect(n, q);
            double speed = fastest_wave(n, q), dt = 0.4 / speed;
            fluxes(n, speed, q, east, north);
            advance(n, dt, q.depth, east.depth, north.depth);
            advance(n, dt, q.x, east.x, north.x);
            advance(n, dt, q.y, east.y, north.y);
        }
        ms[r] = bench_now() - start;
    }
    double *h = q.depth, *hu = q.x, *hv = q.y;
#pragma acc update self(h[0:cells], hu[0:cells], hv[0:cells])
    for (int i = 1; i <= n; i++)
        for (int j = 1; j <= n; j++) {
            int c = AT(i, j);
            check += (fabs(h[c] - 1.5) + fabs(hu[c]) + 0.5 * fabs(hv[c])) * bench_input(c + 3);
        }
    bench_report("shallow_water", ms, check);
    free_fields(q, cells);
    free_fields(east, cells);
    free_fields(north, cells);
}
