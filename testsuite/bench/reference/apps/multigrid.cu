// A graph for the cycle, the residual inside the restriction, and one block for all the small levels.
#include "../reference.cuh"

struct Level {
    int n;
    double *u, *f;
};
struct Levels {
    Level at[10];
};

__device__ static void relax_point(Level l, int pass, int i, int half)
{
    int n = l.n, j = 1 + (i + pass) % 2 + 2 * half, c = i * n + j;
    if (i < n - 1 && j < n - 1)
        l.u[c] = 0.25 * (l.u[c - 1] + l.u[c + 1] + l.u[c - n] + l.u[c + n] + l.f[c]);
}

__device__ static void restrict_point(Level l, Level next, int i, int j)
{
    int n = l.n, m = next.n, c = 2 * i * n + 2 * j;
    if (i >= m - 1 || j >= m - 1)
        return;
    auto r = [&](int k) { return l.f[k] - 4 * l.u[k] + l.u[k - 1] + l.u[k + 1] + l.u[k - n] + l.u[k + n]; };
    next.f[i * m + j] = r(c) + 0.5 * (r(c - 1) + r(c + 1) + r(c - n) + r(c + n)) +
                        0.25 * (r(c - n - 1) + r(c - n + 1) + r(c + n - 1) + r(c + n + 1));
    next.u[i * m + j] = 0;
}

__device__ static void correct_point(Level l, Level next, int i, int j)
{
    int n = l.n, m = next.n;
    const double *e = next.u;
    if (i < n - 1 && j < n - 1)
        l.u[i * n + j] += 0.25 * (e[i / 2 * m + j / 2] + e[i / 2 * m + (j + 1) / 2] +
                                  e[(i + 1) / 2 * m + j / 2] + e[(i + 1) / 2 * m + (j + 1) / 2]);
}

#define ROW (1 + blockIdx.y * 8 + threadIdx.y)
#define COLUMN (blockIdx.x * 32 + threadIdx.x)
__global__ void relax(Level l, int pass)
{
    relax_point(l, pass, ROW, COLUMN);
}
__global__ void coarsen(Level l, Level next)
{
    restrict_point(l, next, ROW, 1 + COLUMN);
}
__global__ void correct(Level l, Level next)
{
    correct_point(l, next, ROW, 1 + COLUMN);
}

__global__ void small_levels(Levels all, int top)
{
    int i = 1 + threadIdx.y, j = threadIdx.x;
    auto smooth = [&](Level l) {
        for (int pass = 0; pass < 4; pass++)
            relax_point(l, pass, i, j), __syncthreads();
    };
    for (int k = top; k < 9; k++)
        smooth(all.at[k]), restrict_point(all.at[k], all.at[k + 1], i, 1 + j), __syncthreads();
    smooth(all.at[9]);
    for (int k = 8; k >= top; k--)
        correct_point(all.at[k], all.at[k + 1], i, 1 + j), __syncthreads(), smooth(all.at[k]);
}

void multigrid()
{
    Array<double> u(1025 * 1025), f(1025 * 1025, bench_input), rest(1025 * 1025);
    Levels all = {{{1025, u.dev, f.dev}}};
    double *spare = rest.dev;
    for (int k = 1, n = 513; k < 10; k++, spare += 2 * n * n, n = n / 2 + 1)
        all.at[k] = {n, spare, spare + n * n};
    cudaGraphExec_t cycle = capture([&](cudaStream_t stream) {
        dim3 block(32, 8);
        auto grid = [](int width, int height) { return dim3(blocks(width, 32), blocks(height, 8)); };
        auto smooth = [&](Level l) {
            for (int pass = 0; pass < 4; pass++)
                relax<<<grid(l.n / 2, l.n - 2), block, 0, stream>>>(l, pass);
        };
        for (Level *l = all.at; l < all.at + 5; l++)
            smooth(*l), coarsen<<<grid(l->n / 2, l->n / 2), block, 0, stream>>>(l[0], l[1]);
        small_levels<<<1, dim3(32, 32), 0, stream>>>(all, 5);
        for (Level *l = all.at + 4; l >= all.at; l--)
            correct<<<grid(l->n - 2, l->n - 2), block, 0, stream>>>(l[0], l[1]), smooth(*l);
    });
    measure(
        "multigrid.expert",
        [&] {
            for (int k = 0; k < 20; k++)
                OK(cudaGraphLaunch(cycle, 0));
        },
        [&] { return u.check(); });
}
