/* Gas dynamics with the components last, as q[y][x][v]: periodic ghost cells, Rusanov fluxes from a routine,
 * and two stages of Runge-Kutta. */
/* test: arguments 80
 * test: ignore ms=[0-9.]*
 * test: tolerance 1e-9 */
#include "../bench.h"

#include <math.h>

enum { STEPS = 10, DENSITY = 0, MOMENTUM = 1, ENERGY = 3, VARIABLES = 4 };

#pragma acc routine seq
static double physical_flux(const double *q, int axis, double *flux)
{
    double speed = q[MOMENTUM + axis] / q[DENSITY];
    double pressure = 0.4 * (q[ENERGY] - 0.5 * (q[1] * q[1] + q[2] * q[2]) / q[DENSITY]);
    for (int v = 0; v < VARIABLES; v++)
        flux[v] = speed * q[v];
    flux[MOMENTUM + axis] += pressure;
    flux[ENERGY] += speed * pressure;
    return fabs(speed) + sqrt(1.4 * pressure / q[DENSITY]);
}

#pragma acc routine seq
static void face_flux(const double *left, const double *right, int axis, double *flux)
{
    double from_left[VARIABLES], from_right[VARIABLES];
    double fastest = fmax(physical_flux(left, axis, from_left), physical_flux(right, axis, from_right));
    for (int v = 0; v < VARIABLES; v++)
        flux[v] = 0.5 * (from_left[v] + from_right[v] - fastest * (right[v] - left[v]));
}

static void wrap(int n, double q[][n + 2][VARIABLES])
{
#pragma acc parallel loop collapse(2) present(q)
    for (int k = 1; k <= n; k++)
        for (int v = 0; v < VARIABLES; v++) {
            q[k][0][v] = q[k][n][v];
            q[k][n + 1][v] = q[k][1][v];
            q[0][k][v] = q[n][k][v];
            q[n + 1][k][v] = q[1][k][v];
        }
}

static void find_fluxes(int n, double q[][n + 2][VARIABLES], double east[][n + 2][VARIABLES],
                        double north[][n + 2][VARIABLES])
{
#pragma acc parallel loop collapse(2) present(q, east, north)
    for (int y = 0; y <= n; y++)
        for (int x = 0; x <= n; x++) {
            face_flux(q[y][x], q[y][x + 1], 0, east[y][x]);
            face_flux(q[y][x], q[y + 1][x], 1, north[y][x]);
        }
}

static void advance(int n, double dt, double q[][n + 2][VARIABLES], double east[][n + 2][VARIABLES],
                    double north[][n + 2][VARIABLES], double next[][n + 2][VARIABLES])
{
#pragma acc parallel loop collapse(3) present(q, east, north, next)
    for (int y = 1; y <= n; y++)
        for (int x = 1; x <= n; x++)
            for (int v = 0; v < VARIABLES; v++)
                next[y][x][v] = q[y][x][v] - dt * (east[y][x][v] - east[y][x - 1][v] + north[y][x][v] -
                                                   north[y - 1][x][v]);
}

int main(int argc, char **argv)
{
    int n = bench_size(argc, argv, 4000), rows = n + 2;
    double(*q)[rows][VARIABLES] = calloc(rows, sizeof *q), (*half)[rows][VARIABLES] = calloc(rows, sizeof *q);
    double(*east)[rows][VARIABLES] = calloc(rows, sizeof *q),
    (*north)[rows][VARIABLES] = calloc(rows, sizeof *q);
    double ms[BENCH_RUNS], check = 0;
    for (int y = 0; y < rows; y++)
        for (int x = 0; x < rows; x++) {
            q[y][x][DENSITY] = half[y][x][DENSITY] = 1 + bench_input((size_t)y * rows + x);
            q[y][x][ENERGY] = half[y][x][ENERGY] = 2.5 + bench_input((size_t)x * rows + y);
        }
#pragma acc data copy(q[0:rows]) copyin(half[0:rows]) create(east[0:rows], north[0:rows])
    for (int r = 0; r < BENCH_RUNS; r++) {
        double start = bench_now();
        for (int t = 0; t < STEPS; t++) {
            wrap(n, q);
            find_fluxes(n, q, east, north);
            advance(n, 0.05, q, east, north, half);
            wrap(n, half);
            find_fluxes(n, half, east, north);
            advance(n, 0.1, q, east, north, q);
        }
        ms[r] = bench_now() - start;
    }
    for (int y = 1; y <= n; y++)
        for (int x = 1; x <= n; x++)
            check += (q[y][x][DENSITY] + fabs(q[y][x][MOMENTUM])) * bench_input((size_t)y * rows + x + 3);
    bench_report("euler2d", ms, check);
    free(q), free(half), free(east), free(north);
}
