/* One pattern of access, written in many ways: each loop must be fused, and leave what serial C leaves. */
/* test: tolerance 1e-9 */
/* test: acc-flags -rdc=false */
#include "parts/grids.h"

enum { NY = 21, NX = 139, CELLS = NY * NX, STEPS = 16 };

static double a[NY][NX], b[NY][NX], f[NY][NX];

static void two_nests_in_one_region(void)
{
    fill(a[0], CELLS), fill(b[0], CELLS), fill(f[0], CELLS);
    expect_launches(__func__, 4);
#pragma acc kernels copy(a, b) copyin(f)
    for (int t = 0; t < STEPS; t++) {
        for (int i = 1; i < NY - 1; i++)
            for (int j = 1; j < NX - 1; j++)
                b[i][j] = (a[i][j - 1] + a[i][j + 1] + a[i + 1][j] + a[i - 1][j] - f[i][j]) / 5;
        for (int y = 1; y < NY - 1; y++)
            for (int x = 1; x < NX - 1; x++)
                a[y][x] = (b[y][x - 1] + b[y][x + 1] + b[y + 1][x] + b[y - 1][x] - f[y][x]) / 5;
    }
    show("a", a[0], CELLS), show("b", b[0], CELLS);
}

typedef struct {
    int nx, ny;
    double rate, *old, *now, *next, *speed;
} Wave;

static void advance(Wave *s)
{
#pragma acc parallel loop
    for (int y = 1; y < s->ny - 1; y++)
        for (int x = 1; x < s->nx - 1; x++) {
            size_t i = (size_t)y * s->nx + x;
            double curvature =
                s->now[i - 1] + s->now[i + 1] + s->now[i - s->nx] + s->now[i + s->nx] - 4 * s->now[i];
            s->next[i] = s->speed[i] * s->rate * curvature + 2 * s->now[i] - s->old[i];
        }
}

static void pointers_in_a_struct(void)
{
    double *p = new_grid(CELLS), *q = new_grid(CELLS), *r = new_grid(CELLS), *speed = new_grid(CELLS);
    Wave wave = {NX, NY, 0.2, p, q, r, speed};
    expect_launches(__func__, 4);
#pragma acc data copy(p[0:CELLS], q[0:CELLS], r[0:CELLS], speed[0:CELLS])
    for (int t = 0; t < STEPS; t++) {
        wave.rate = 0.2 + 0.001 * t;
        advance(&wave);
        double *oldest = wave.old;
        wave.old = wave.now, wave.now = wave.next, wave.next = oldest;
    }
    show_and_free("p", p, CELLS), show_and_free("q", q, CELLS), show_and_free("r", r, CELLS);
    free(speed);
}

static void row_pointers_counting_down(size_t ny, size_t nx, double h)
{
    double *u = new_grid(CELLS), *v = new_grid(CELLS);
    int left = STEPS;
    expect_launches(__func__, 3);
#pragma acc data copy(u[0:CELLS], v[0:CELLS])
    while (left--) {
#pragma acc parallel loop gang present(u[0:CELLS], v[0:CELLS])
        for (size_t y = ny - 2; y > 0; y--) {
            const double *above = u + (y - 1) * nx, *row = u + y * nx, *below = u + (y + 1) * nx;
            double *out = v + y * nx;
#pragma acc loop vector
            for (size_t x = 1; x < nx - 1; x++)
                out[x] = (above[x] + 2 * below[x] + row[x - 1] + row[x + 1]) / (h * h);
        }
        double *t = u;
        u = v, v = t;
    }
    show_and_free("u", u, CELLS), show_and_free("v", v, CELLS);
}

static void table_of_weights(int nx)
{
    static const double weights[3][3] = {{0.05, 0.1, 0.15}, {0.1, 0.2, 0.1}, {0.2, 0.05, 0.05}};
    const int radius = 1;
    double *u = new_grid(CELLS), *v = new_grid(CELLS);
    expect_launches(__func__, 3);
#pragma acc data copy(u[0:CELLS], v[0:CELLS])
    for (int t = 0; t < STEPS; t++) {
#pragma acc parallel loop tile(32, 4) present(u[0:CELLS], v[0:CELLS])
        for (int y = radius; y < NY - radius; y++)
            for (int x = radius; x < nx - radius; x++) {
                v[y * nx + x] = t < 3 ? weights[t][0] : 0;
                for (int dy = -radius; dy <= radius; dy++)
                    for (int dx = 0; dx <= 2 * radius; dx++)
                        v[y * nx + x] += weights[dy + radius][dx] * u[(y + dy) * nx + x + dx - radius];
            }
        double *kept = u;
        u = v, v = kept;
    }
    show_and_free("u", u, CELLS), show_and_free("v", v, CELLS);
}

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

static void clamped_with_loops_reversed(int ny, int nx)
{
    double *u = new_grid(CELLS), *v = new_grid(CELLS);
    expect_launches(__func__, 3);
#pragma acc data copy(u[0:CELLS], v[0:CELLS])
    for (int t = 0; t < STEPS; t++) {
#pragma acc parallel loop collapse(2) present(u[0:CELLS], v[0:CELLS])
        for (int x = 0; x < nx; x++)
            for (int y = 0; y < ny; y++) {
                int north = y == 0 ? y : y - 1, south = y < ny - 1 ? y + 1 : ny - 1;
                v[y * nx + x] = 0.3 * u[north * nx + x] + 0.2 * u[south * nx + x] +
                                0.4 * u[y * nx + MAX(x - 1, 0)] + 0.1 * u[y * nx + MIN(x + 1, nx - 1)];
            }
        double *kept = u;
        u = v, v = kept;
    }
    show_and_free("u", u, CELLS), show_and_free("v", v, CELLS);
}

static void flag_for_the_border(int ny, int nx)
{
    double *u = new_grid(CELLS), *v = new_grid(CELLS);
    expect_launches(__func__, 3);
#pragma acc data copy(u[0:CELLS], v[0:CELLS])
    for (int t = 0; t < STEPS; t++) {
#pragma acc parallel loop present(u[0:CELLS], v[0:CELLS])
        for (int i = 0; i < ny * nx; i++) {
            int y = i / nx, x = i % nx, last = nx - 1;
            _Bool is_border = y == 0 || x == 0 || y == ny - 1 || x == last;
            v[i] = is_border ? 0.01 * t : 0.3 * (u[i - 1] + u[i + nx]) + 0.2 * (u[i + 1] + u[i - nx]);
        }
        double *kept = u;
        u = v, v = kept;
    }
    show_and_free("u", u, CELLS), show_and_free("v", v, CELLS);
}

static void loops_over_neighbours(int ny, int nx)
{
    double *u = new_grid(CELLS), *v = new_grid(CELLS);
    expect_launches(__func__, 9);
#pragma acc data copy(u[0:CELLS], v[0:CELLS])
    for (int t = 0; t < STEPS; t++) {
#pragma acc parallel loop present(u[0:CELLS], v[0:CELLS])
        for (int x = 2; x < nx - 2; x++)
#pragma acc loop seq
            for (int y = 2; y < ny - 2; y++) {
                const int far[] = {-2, 2 * nx};
                double sum = 0;
                for (int j = y - 2; j <= y; j++)
                    for (int i = x; i < x + 2; i++)
                        sum += u[j * nx + i];
                for (int k = 0; k < 4; k++)
                    sum += k * u[(y + k / 2) * nx + x - k % 2];
                for (int k = 0; k < 2; k++)
                    sum += u[y * nx + x + far[k]];
                v[y * nx + x] = sum / 14;
            }
        double *kept = u;
        u = v, v = kept;
    }
    show_and_free("u", u, CELLS), show_and_free("v", v, CELLS);
}

#pragma acc routine seq
static inline double laplacian(const double *u, long at, long pitch, long plane)
{
    return u[at - 1] + u[at + 1] + u[at - pitch] + u[at + pitch] + u[at - plane] + u[at + plane] - 6 * u[at];
}

static void halves_of_one_array(int nz, int ny, int nx)
{
    int cells = (nz + 2) * (ny + 2) * (nx + 2);
    double *u = new_grid(2 * cells);
    expect_launches(__func__, 3);
#pragma acc data copy(u[0:2 * cells])
    for (int t = 0; t < 8; t++) {
        int from = t & 1;
#pragma acc parallel loop collapse(3) present(u[0:2 * cells])
        for (int k = 0; k < nz; k++)
            for (int j = 0; j < ny; j++)
                for (int i = 0; i < nx; i++) {
                    long at = i + 1 + (nx + 2) * (j + 1 + (ny + 2L) * (k + 1));
                    u[(1 - from) * cells + at] =
                        u[from * cells + at] +
                        0.1 * laplacian(u + from * cells, at, nx + 2, (nx + 2) * (ny + 2));
                }
    }
    show_and_free("u", u, 2 * cells);
}

int main(void)
{
    two_nests_in_one_region();
    pointers_in_a_struct();
    row_pointers_counting_down(NY, NX, 2.3);
    table_of_weights(NX);
    clamped_with_loops_reversed(NY, NX);
    flag_for_the_border(NY, NX);
    loops_over_neighbours(NY, NX);
    halves_of_one_array(11, 85, 123);
    return 0;
}
