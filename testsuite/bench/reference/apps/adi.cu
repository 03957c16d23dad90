// Loads made ahead of the recurrence, and contiguous lines turned through shared memory.
#include "../reference.cuh"

enum { AHEAD = 16 };

__global__ void solve_across(int n, int outer, int along, double *__restrict__ u,
                             const double *__restrict__ k, double *__restrict__ upper)
{
    int first = blockIdx.y * outer + blockIdx.x * 128 + threadIdx.x;
    double factor = 0, value = 0, a[AHEAD], b[AHEAD];
    for (int base = 0; base < n; base += AHEAD) {
        for (int i = 0; i < AHEAD; i++)
            a[i] = k[first + (base + i) * along], b[i] = u[first + (base + i) * along];
        for (int i = 0; i < AHEAD; i++) {
            double pivot = 1 / (1 + 2 * a[i] - a[i] * factor);
            upper[first + (base + i) * along] = factor = a[i] * pivot;
            u[first + (base + i) * along] = value = (b[i] + a[i] * value) * pivot;
        }
    }
    value = 0;
    for (int base = n - AHEAD; base >= 0; base -= AHEAD) {
        for (int i = 0; i < AHEAD; i++)
            a[i] = upper[first + (base + i) * along], b[i] = u[first + (base + i) * along];
        for (int i = AHEAD - 1; i >= 0; i--)
            u[first + (base + i) * along] = value = b[i] + a[i] * value;
    }
}

__global__ void solve_along(int n, double *__restrict__ u, const double *__restrict__ k,
                            double *__restrict__ upper)
{
    __shared__ double a[32][AHEAD + 1], b[32][AHEAD + 1];
    int lane = threadIdx.x, row = lane / AHEAD, column = lane % AHEAD,
        first = (blockIdx.x * 32 + row) * n + column;
    double factor = 0, value = 0;
    auto load = [&](const double *from, int base) {
#pragma unroll
        for (int r = 0; r < 32; r += 32 / AHEAD)
            a[r + row][column] = from[first + r * n + base], b[r + row][column] = u[first + r * n + base];
        __syncwarp();
    };
    auto store = [&](double *to, double(*tile)[AHEAD + 1], int base) {
        __syncwarp();
#pragma unroll
        for (int r = 0; r < 32; r += 32 / AHEAD)
            to[first + r * n + base] = tile[r + row][column];
    };
    for (int base = 0; base < n; base += AHEAD) {
        load(k, base);
        for (int i = 0; i < AHEAD; i++) {
            double here = a[lane][i], pivot = 1 / (1 + 2 * here - here * factor);
            a[lane][i] = factor = here * pivot;
            b[lane][i] = value = (b[lane][i] + here * value) * pivot;
        }
        store(upper, a, base), store(u, b, base);
    }
    value = 0;
    for (int base = n - AHEAD; base >= 0; base -= AHEAD) {
        load(upper, base);
        for (int i = AHEAD - 1; i >= 0; i--)
            b[lane][i] = value = b[lane][i] + a[lane][i] * value;
        store(u, b, base);
    }
}

void adi()
{
    int n = 384, cells = n * n * n;
    Array<double> u(cells, bench_input), k(cells, [](size_t c) { return 0.1 * bench_input(c + 7); }),
        upper(cells);
    measure(
        "adi.expert",
        [&] {
            for (int t = 0; t < 4; t++) {
                solve_along<<<n * n / 32, 32>>>(n, u.dev, k.dev, upper.dev);
                solve_across<<<dim3(n / 128, n), 128>>>(n, n * n, n, u.dev, k.dev, upper.dev);
                solve_across<<<dim3(n / 128, n), 128>>>(n, n, n * n, u.dev, k.dev, upper.dev);
            }
        },
        [&] { return u.check(); });
}
