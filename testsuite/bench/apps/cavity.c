/* Flow in a driven cavity, by projection: global arrays, `kernels` regions, and red-black relaxation of the
 * pressure, whose residual is looked at now and then. */
/* test: flags -DN=140
 * test: ignore ms=[0-9.]*
 * test: tolerance 1e-9 */
#include "../bench.h"

#include <math.h>

#ifndef N
#define N 4096
#endif
enum { STEPS = 2, MOST_SWEEPS = 40 };

static double u[N + 2][N + 2], v[N + 2][N + 2], f[N + 2][N + 2], g[N + 2][N + 2];
static double p[N + 2][N + 2], rhs[N + 2][N + 2];
static const double dt = 0.05, viscosity = 0.3, omega = 1.7;

static void predict(void)
{
#pragma acc kernels present(u, v, f, g, rhs)
    {
        for (int k = 1; k <= N; k++) {
            u[0][k] = -u[1][k];
            u[N + 1][k] = 2 - u[N][k];
        }
        for (int k = 1; k <= N; k++) {
            v[k][0] = -v[k][1];
            v[k][N + 1] = -v[k][N];
        }
        for (int j = 1; j <= N; j++)
            for (int i = 1; i < N; i++)
                f[j][i] =
                    u[j][i] +
                    dt * (viscosity * (u[j][i + 1] + u[j][i - 1] + u[j + 1][i] + u[j - 1][i] - 4 * u[j][i]) -
                          u[j][i] * (u[j][i + 1] - u[j][i - 1]) / 2 -
                          v[j][i] * (u[j + 1][i] - u[j - 1][i]) / 2);
        for (int j = 1; j < N; j++)
            for (int i = 1; i <= N; i++)
                g[j][i] =
                    v[j][i] +
                    dt * (viscosity * (v[j][i + 1] + v[j][i - 1] + v[j + 1][i] + v[j - 1][i] - 4 * v[j][i]) -
                          u[j][i] * (v[j][i + 1] - v[j][i - 1]) / 2 -
                          v[j][i] * (v[j + 1][i] - v[j - 1][i]) / 2);
        for (int j = 1; j <= N; j++)
            for (int i = 1; i <= N; i++)
                rhs[j][i] = (f[j][i] - f[j][i - 1] + g[j][i] - g[j - 1][i]) / dt;
    }
}

static void relax(int colour)
{
#pragma acc kernels present(p, rhs)
#pragma acc loop independent
    for (int j = 1; j <= N; j++) {
        int first = 1 + ((j + colour) & 1);
#pragma acc loop independent
        for (int i = first; i <= N; i += 2)
            p[j][i] +=
                omega * ((p[j][i + 1] + p[j][i - 1] + p[j + 1][i] + p[j - 1][i] - rhs[j][i]) / 4 - p[j][i]);
    }
}

static double residual(void)
{
    double sum = 0;
#pragma acc kernels present(p, rhs)
    for (int j = 1; j <= N; j++)
        for (int i = 1; i <= N; i++) {
            double r = p[j][i + 1] + p[j][i - 1] + p[j + 1][i] + p[j - 1][i] - 4 * p[j][i] - rhs[j][i];
            sum += r * r;
        }
    return sqrt(sum) / N;
}

static void solve_pressure(void)
{
    for (int sweep = 1; sweep <= MOST_SWEEPS; sweep++) {
        relax(0);
        relax(1);
#pragma acc kernels present(p)
        for (int k = 1; k <= N; k++) {
            p[0][k] = p[1][k];
            p[N + 1][k] = p[N][k];
        }
#pragma acc kernels present(p)
        for (int k = 1; k <= N; k++) {
            p[k][0] = p[k][1];
            p[k][N + 1] = p[k][N];
        }
        if (sweep % 20 == 0 && residual() < 1e-12)
            break;
    }
}

static void correct(void)
{
#pragma acc kernels present(u, v, f, g, p)
    {
        for (int j = 1; j <= N; j++)
            for (int i = 1; i < N; i++)
                u[j][i] = f[j][i] - dt * (p[j][i + 1] - p[j][i]);
        for (int j = 1; j < N; j++)
            for (int i = 1; i <= N; i++)
                v[j][i] = g[j][i] - dt * (p[j + 1][i] - p[j][i]);
    }
}

int main(void)
{
    double ms[BENCH_RUNS], check = 0;
    for (int j = 1; j < N; j++)
        for (int i = 1; i < N; i++)
            u[j][i] = bench_input((size_t)j * N + i) - 0.5;
#pragma acc data copy(u, v, p) copyin(f, g) create(rhs)
    for (int r = 0; r < BENCH_RUNS; r++) {
        double start = bench_now();
        for (int t = 0; t < STEPS; t++) {
            predict();
            solve_pressure();
            correct();
        }
        ms[r] = bench_now() - start;
    }
    for (int j = 1; j <= N; j++)
        for (int i = 1; i <= N; i++)
            check += (fabs(u[j][i]) + fabs(v[j][i])) * bench_input((size_t)j * N + i + 3);
    bench_report("cavity", ms, check);
}
