// Jacobi relaxation: the sweep with its reduction, then the copy.
#include "reference.cuh"

#include <cub/block/block_reduce.cuh>

template <int ROWS>
__global__ void relax(int n, const double *__restrict__ a, double *__restrict__ next,
                      unsigned long long *error)
{
    int x = blockIdx.x * 256 + threadIdx.x, top = blockIdx.y * ROWS + 1;
    double worst = 0;
    if (x >= 1 && x < n - 1)
#pragma unroll
        for (int r = 0; r < ROWS; r++) {
            int i = min(top + r, n - 2) * n + x;
            double value = 0.25 * (a[i - 1] + a[i + 1] + a[i - n] + a[i + n]);
            next[i] = value;
            worst = fmax(worst, fabs(value - a[i]));
        }
    worst = cub::BlockReduce<double, 256>().Reduce(worst, [](double p, double q) { return fmax(p, q); });
    if (threadIdx.x == 0)
        atomicMax(error, (unsigned long long)__double_as_longlong(worst));
}

template <int ROWS>
__global__ void copy_back(int n, const double *__restrict__ next, double *__restrict__ a)
{
    int x = blockIdx.x * 256 + threadIdx.x, top = blockIdx.y * ROWS + 1;
    if (x >= 1 && x < n - 1)
#pragma unroll
        for (int r = 0; r < ROWS; r++) {
            int i = min(top + r, n - 2) * n + x;
            a[i] = next[i];
        }
}

template <int ROWS>
static void laplace2d_with(const char *name)
{
    int n = 8192;
    Array<double> a((size_t)n * n, 0), next((size_t)n * n, 0), worst(1, 0);
    dim3 grid(n / 256, blocks(n - 2, ROWS));
    measure(
        name,
        [&] {
            double error = 1;
            for (int step = 0; step < 24 && error > 1e-12; step++) {
                cudaMemsetAsync(worst.dev, 0, 8);
                relax<ROWS><<<grid, 256>>>(n, a.dev, next.dev, (unsigned long long *)worst.dev);
                copy_back<ROWS><<<grid, 256>>>(n, next.dev, a.dev);
                cudaMemcpy(&error, worst.dev, 8, cudaMemcpyDeviceToHost);
            }
        },
        [&] { return a.check(); });
}

void laplace2d()
{
    laplace2d_with<1>("laplace2d.plain");
    laplace2d_with<8>("laplace2d.tuned");
}
