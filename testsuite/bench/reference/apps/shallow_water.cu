// One kernel a step; fluxes stay in registers, walls are mirrored reads, and the speed stays on the card.
#include "../reference.cuh"

#include <cmath>
#include <utility>

struct Water {
    double h, x, y, u, v;
};

__device__ static Water water_at(const double *__restrict__ q, int n, int i, int j)
{
    int row = min(max(i, 1), n), column = min(max(j, 1), n), c = row * (n + 2) + column,
        cells = (n + 2) * (n + 2);
    double h = q[c], x = q[cells + c], y = q[2 * cells + c], inverse = 1 / h;
    if (column != j)
        x = -x;
    if (row != i)
        y = -y;
    return {h, x, y, x * inverse, y * inverse};
}

__device__ static double3 east_flux(Water a, Water b, double s)
{
    return {0.5 * (a.x + b.x - s * (b.h - a.h)),
            0.5 * (a.x * a.u + b.x * b.u + 0.5 * (a.h * a.h + b.h * b.h) - s * (b.x - a.x)),
            0.5 * (a.y * a.u + b.y * b.u - s * (b.y - a.y))};
}

__device__ static double3 north_flux(Water a, Water b, double s)
{
    return {0.5 * (a.y + b.y - s * (b.h - a.h)), 0.5 * (a.x * a.v + b.x * b.v - s * (b.x - a.x)),
            0.5 * (a.y * a.v + b.y * b.v + 0.5 * (a.h * a.h + b.h * b.h) - s * (b.y - a.y))};
}

__device__ static double up(double x)
{
    return __shfl_up_sync(~0u, x, 1);
}
__device__ static double down(double x)
{
    return __shfl_down_sync(~0u, x, 1);
}

enum { WATER_ROWS = 40 };

// A warp walks up a strip of 30 columns, with one more on each side.
__global__ void flow(int n, const double *__restrict__ q, double *__restrict__ next, double *speeds)
{
    int lane = threadIdx.x, j = (blockIdx.x * 4 + threadIdx.y) * 30 + lane,
        first = 1 + blockIdx.y * WATER_ROWS, cells = (n + 2) * (n + 2);
    double s = speeds[0], dt = 0.4 / s, fastest = 0;
    Water here = water_at(q, n, first, j);
    double3 south = north_flux(water_at(q, n, first - 1, j), here, s);
#pragma unroll 4
    for (int i = first; i < first + WATER_ROWS; i++) {
        Water above = water_at(q, n, i + 1, j);
        double3 north = north_flux(here, above, s);
        double3 east = east_flux(here, {down(here.h), down(here.x), down(here.y), down(here.u), 0}, s);
        double h = here.h - dt * (east.x - up(east.x) + north.x - south.x),
               x = here.x - dt * (east.y - up(east.y) + north.y - south.y),
               y = here.y - dt * (east.z - up(east.z) + north.z - south.z);
        if (lane > 0 && lane < 31 && j <= n && i <= n) {
            int c = i * (n + 2) + j;
            next[c] = h, next[cells + c] = x, next[2 * cells + c] = y;
            fastest = fmax(fastest, fmax(fabs(x), fabs(y)) / h + sqrt(h));
        }
        here = above, south = north;
    }
    for (int step = 16; step; step /= 2)
        fastest = fmax(fastest, __shfl_xor_sync(~0u, fastest, step));
    if (lane == 0)
        atomicMax((long long *)(speeds + 1), __double_as_longlong(fastest));
}

void shallow_water()
{
    int n = 6000, cells = (n + 2) * (n + 2), step = 0;
    double deepest = 0;
    for (int i = 1; i <= n; i++)
        for (int j = 1; j <= n; j++)
            deepest = fmax(deepest, 1 + bench_input(i * (n + 2) + j));
    Array<double> q(3L * cells, [&](size_t c) { return c < (size_t)cells ? 1 + bench_input(c) : 0; }),
        next(3L * cells);
    Array<double> speeds(20 * BENCH_RUNS + 1, [&](size_t t) { return t ? 0 : sqrt(deepest); });
    measure(
        "shallow_water.expert",
        [&] {
            for (int t = 0; t < 20; t++, std::swap(q.dev, next.dev))
                flow<<<dim3(blocks(n, 120), blocks(n, WATER_ROWS)), dim3(32, 4)>>>(n, q.dev, next.dev,
                                                                                   speeds.dev + step++);
        },
        [&] {
            std::vector<double> f = q.fetch();
            double sum = 0;
            for (int i = 1; i <= n; i++)
                for (int c = i * (n + 2) + 1; c <= i * (n + 2) + n; c++)
                    sum += (fabs(f[c] - 1.5) + fabs(f[cells + c]) + 0.5 * fabs(f[2 * cells + c])) *
                           bench_input(c + 3);
            return sum;
        });
}
