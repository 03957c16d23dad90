/* Steps that are made of several stages. */
/* test: timeout 400
 * test: tolerance 1e-11
 * test: environment ACC_TIME=1 ACC2CUDA_FUSION=always
 * test: no-report not fused
 * test: no-stderr not fused
 * test: stderr in rate_of_change was fused
 * test: stderr in red_black was fused
 * test: stderr in red_black_by_test was fused
 * test: stderr in on_a_line was fused
 * test: stderr in point_by_point was fused
 * test: stderr in levels_by_parity was fused
 * test: stderr in rows_by_pointer was fused
 * test: stderr in within_one_region was fused
 * test: stderr in looked_at_often was fused
 * test: stderr in with_a_power_of_two was fused
 * test: stderr in until_still was fused */
#include "parts/fields.h"

enum { NY = 70, NX = 171, CELLS = NY * NX, STEPS = 11 };

static void rate_of_change(int ny, int nx, const double *u, double *rate)
{
#pragma acc parallel loop present(u, rate)
    for (int y = 1; y < ny - 1; y++)
#pragma acc loop
        for (int x = 1; x < nx - 1; x++) {
            const double *at = u + y * nx + x;
            rate[y * nx + x] = at[-1] + at[1] + at[-nx] + at[nx] - 4 * *at - *at * (at[1] - at[-1]);
        }
}

static void combine(int count, double *to, double a, const double *x, double b, const double *y, double c,
                    const double *rate)
{
#pragma acc parallel loop present(to, x, y, rate)
    for (int i = 0; i < count; i++)
        to[i] = a * x[i] + b * y[i] + c * rate[i];
}

static void runge_kutta(int ny, int nx)
{
    double *u = new_grid(CELLS), *stage = new_grid(CELLS), *rate = new_grid(CELLS), dt = 0.05;
#pragma acc data copy(u[0:CELLS], stage[0:CELLS], rate[0:CELLS])
    for (int t = 0; t < STEPS; t++) {
        rate_of_change(ny, nx, u, rate);
        combine(ny * nx, stage, 1, u, 0, u, dt, rate);
        rate_of_change(ny, nx, stage, rate);
        combine(ny * nx, stage, 0.75, u, 0.25, stage, dt / 4, rate);
        rate_of_change(ny, nx, stage, rate);
        combine(ny * nx, u, 1 / 3.0, u, 2 / 3.0, stage, 2 * dt / 3, rate);
    }
    show_and_free("u", u, CELLS), show_and_free("stage", stage, CELLS), show_and_free("rate", rate, CELLS);
}

static void red_black(int ny, int nx)
{
    double *u = new_grid(CELLS), *f = new_grid(CELLS);
#pragma acc data copy(u[0:CELLS]) copyin(f[0:CELLS])
    for (int t = 0; t < STEPS; t++)
        for (int colour = 0; colour < 2; colour++) {
#pragma acc parallel loop
            for (int y = 1; y < ny - 1; y++)
#pragma acc loop
                for (int x = 1 + (y + colour) % 2; x < nx - 1; x += 2) {
                    int c = y * nx + x;
                    u[c] += 1.2 * (0.25 * (u[c - 1] + u[c + 1] + u[c - nx] + u[c + nx] - f[c]) - u[c]);
                }
        }
    show_and_free("u", u, CELLS), free(f);
}

static void red_black_by_test(int ny, int nx)
{
    double *u = new_grid(CELLS);
#pragma acc data copy(u[0:CELLS])
    for (int t = 0; t < 2 * STEPS + 1; t++) {
#pragma acc parallel loop collapse(2)
        for (int y = 1; y < ny - 1; y++)
            for (int x = 1; x < nx - 1; x++)
                if ((x + y + t) % 2 == 0)
                    u[y * nx + x] = 0.25 * (u[y * nx + x - 1] + u[y * nx + x + 1] + u[(y - 1) * nx + x] +
                                            u[(y + 1) * nx + x]);
    }
    show_and_free("u", u, CELLS);
}

static void on_a_line(int n)
{
    double *q = new_grid(CELLS), *slope = new_grid(CELLS), *flux = new_grid(CELLS);
#pragma acc data copy(q[0:n], slope[0:n], flux[0:n])
    for (int t = 0; t < STEPS; t++) {
#pragma acc serial
        {
            q[0] = q[n - 2];
            q[n - 1] = q[1];
        }
#pragma acc parallel loop
        for (int i = 1; i < n - 1; i++) {
            double left = q[i] - q[i - 1], right = q[i + 1] - q[i];
            slope[i] = left * right <= 0 ? 0 : fabs(left) < fabs(right) ? left : right;
        }
#pragma acc parallel loop
        for (int i = 0; i < n - 1; i++)
            flux[i] = q[i] + 0.3 * slope[i];
#pragma acc parallel loop
        for (int i = 1; i < n - 1; i++)
            q[i] -= 0.4 * (flux[i] - flux[i - 1]);
    }
    show_and_free("q", q, n), show_and_free("slope", slope, n), show_and_free("flux", flux, n);
}

/* No cell has neighbours, so the fields stay where they are. */
static void point_by_point(int n)
{
    double *x = new_grid(CELLS), *v = new_grid(CELLS), *force = new_grid(CELLS), energy = 0;
#pragma acc data copy(x[0:n], v[0:n], force[0:n])
    for (int t = 0; t < STEPS; t++) {
#pragma acc parallel loop
        for (int i = 0; i < n; i++)
            force[i] = -x[i] - x[i] * x[i] * x[i];
#pragma acc parallel loop
        for (int i = 0; i < n; i++)
            v[i] += 0.1 * force[i];
#pragma acc parallel loop
        for (int i = 0; i < n; i++)
            x[i] += 0.1 * v[i];
#pragma acc parallel loop reduction(+:energy)
        for (int i = 0; i < n; i++)
            energy += v[i] * v[i];
    }
    printf("energy %.12e\n", energy);
    show_and_free("x", x, n), show_and_free("v", v, n), show_and_free("force", force, n);
}

static void levels_by_parity(void)
{
    static double a[2][NY][NX], b[2][NY][NX];
    fill((double *)a, 2 * CELLS), fill((double *)b, 2 * CELLS);
#pragma acc data copy(a, b)
    for (int t = 0; t < STEPS; t++) {
#pragma acc parallel loop collapse(2)
        for (int y = 1; y < NY - 1; y++)
            for (int x = 1; x < NX - 1; x++) {
                a[(t + 1) % 2][y][x] = 0.5 * (a[t % 2][y - 1][x] + b[t % 2][y][x + 1]);
                b[(t + 1) % 2][y][x] = 0.5 * (b[t % 2][y + 1][x] + a[t % 2][y][x - 1]);
            }
    }
    show("a", (double *)a, 2 * CELLS), show("b", (double *)b, 2 * CELLS);
}

static double **new_table(int ny, int nx)
{
    double **rows = malloc(ny * sizeof *rows);
    rows[0] = new_grid(ny * nx);
    for (int y = 1; y < ny; y++)
        rows[y] = rows[0] + y * nx;
    return rows;
}

static void rows_by_pointer(int ny, int nx)
{
    double **h = new_table(ny, nx), **v = new_table(ny, nx);
#pragma acc data copy(h[0:ny][0:nx], v[0:ny][0:nx])
    for (int t = 0; t < STEPS; t++) {
#pragma acc parallel loop collapse(2)
        for (int y = 1; y < ny - 1; y++)
            for (int x = 1; x < nx - 1; x++)
                v[y][x] += 0.1 * (h[y - 1][x] + h[y + 1][x] + h[y][x - 1] + h[y][x + 1] - 4 * h[y][x]);
#pragma acc parallel loop collapse(2)
        for (int y = 1; y < ny - 1; y++)
            for (int x = 1; x < nx - 1; x++)
                h[y][x] += v[y][x];
    }
    show_and_free("h", h[0], CELLS), show_and_free("v", v[0], CELLS), free(h), free(v);
}

/* The loop must end at the very step at which the serial one does. */
static void until_still(int ny, int nx)
{
    double *u = new_grid(CELLS), *residual = new_grid(CELLS), largest = 1;
    int steps = 0;
#pragma acc data copy(u[0:CELLS], residual[0:CELLS])
    for (; largest > 0.05; steps++) {
        largest = 0;
#pragma acc parallel loop collapse(2)
        for (int y = 1; y < ny - 1; y++)
            for (int x = 1; x < nx - 1; x++)
                residual[y * nx + x] = (u[y * nx + x - 1] + u[y * nx + x + 1]) / 2 - u[y * nx + x];
#pragma acc parallel loop collapse(2) reduction(max:largest)
        for (int y = 1; y < ny - 1; y++)
            for (int x = 1; x < nx - 1; x++) {
                u[y * nx + x] += 0.6 * residual[y * nx + x];
                largest = fmax(largest, fabs(residual[y * nx + x]));
            }
    }
    printf("steps %d\n", steps);
    show_and_free("u", u, CELLS), show_and_free("residual", residual, CELLS);
}

static void looked_at_often(int n)
{
    double *u = new_grid(CELLS), *v = new_grid(CELLS);
#pragma acc data copy(u[0:CELLS], v[0:CELLS])
    for (int t = 1; t <= STEPS; t++) {
#pragma acc parallel loop
        for (int i = 1; i < n; i++)
            v[i] += 0.1 * (u[i - 1] - u[i]);
#pragma acc parallel loop
        for (int i = 0; i < n - 1; i++)
            u[i] += 0.1 * (v[i] - v[i + 1]);
        if (t % 4 == 0) {
#pragma acc update self(u[0:CELLS])
            show("meanwhile", u, CELLS);
        }
    }
    show_and_free("u", u, CELLS), show_and_free("v", v, CELLS);
}

static void with_a_power_of_two(int exponent)
{
    int n = 1 << exponent;
    double *u = new_grid(n * n), *v = new_grid(n * n);
#pragma acc data copy(u[0:n * n], v[0:n * n])
    for (int t = 0; t < 3; t++) {
#pragma acc parallel loop collapse(2)
        for (int y = 1; y < n; y++)
            for (int x = 1; x < n; x++)
                v[(y << exponent) + x] += u[y * n + x - 1] - u[(y - 1) * n + x];
#pragma acc parallel loop collapse(2)
        for (int y = 0; y < n; y++)
            for (int x = 0; x < n; x++)
                u[y * n + x] += 0.1 * v[y * n + x];
    }
    show_and_free("u", u, n * n), show_and_free("v", v, n * n);
}

static void within_one_region(int ny, int nx)
{
    double *e = new_grid(CELLS), *h = new_grid(CELLS);
#pragma acc kernels copy(e[0:CELLS], h[0:CELLS])
    for (int t = 0; t < STEPS; t++) {
        for (int x = 0; x < nx; x++)
            e[x] = t;
        for (int y = 1; y < ny; y++)
            for (int x = 0; x < nx; x++)
                e[y * nx + x] -= 0.5 * (h[y * nx + x] - h[(y - 1) * nx + x]);
        for (int y = 0; y < ny - 1; y++)
            for (int x = 0; x < nx - 1; x++)
                h[y * nx + x] -= 0.7 * (e[(y + 1) * nx + x] - e[y * nx + x + 1]);
    }
    show_and_free("e", e, CELLS), show_and_free("h", h, CELLS);
}

int main(void)
{
    looked_at_often(given(CELLS));
    with_a_power_of_two(given(8));
    within_one_region(given(NY), given(NX));
    runge_kutta(given(NY), given(NX));
    red_black(given(NY), given(NX));
    red_black_by_test(given(NY), given(NX));
    on_a_line(given(CELLS));
    point_by_point(given(CELLS));
    levels_by_parity();
    rows_by_pointer(given(NY), given(NX));
    until_still(given(NY), given(NX));
    return 0;
}
