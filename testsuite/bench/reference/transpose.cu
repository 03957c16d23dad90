// The transpose, directly and through a padded shared tile.
#include "reference.cuh"

__global__ void transpose1(int n, const float *a, float *b)
{
    int j = blockIdx.x * 32 + threadIdx.x, i = blockIdx.y * 8 + threadIdx.y;
    b[j * n + i] = a[i * n + j];
}

__global__ void transpose_tiled(int n, const float *__restrict__ a, float *__restrict__ b)
{
    __shared__ float tile[64][65];
    int x = threadIdx.x, j = blockIdx.x * 64, i = blockIdx.y * 64;
#pragma unroll
    for (int r = 0; r < 64; r += 4)
        tile[r + threadIdx.y][x] = a[(i + r + threadIdx.y) * n + j + x];
    __syncthreads();
#pragma unroll
    for (int r = 0; r < 64; r += 4)
        b[(j + r + threadIdx.y) * n + i + x] = tile[x][r + threadIdx.y];
}

void transpose()
{
    int n = 16384;
    Array<float> a((size_t)n * n, 0), b((size_t)n * n, 1), c((size_t)n * n, 1);
    measure(
        "transpose.plain", [&] { transpose1<<<dim3(n / 32, n / 8), dim3(32, 8)>>>(n, a.dev, b.dev); },
        [&] { return b.check(); });
    measure(
        "transpose.tuned", [&] { transpose_tiled<<<dim3(n / 64, n / 64), dim3(64, 4)>>>(n, a.dev, c.dev); },
        [&] { return c.check(); });
}
