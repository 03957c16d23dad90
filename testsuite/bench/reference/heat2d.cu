// The 2D heat equation, a step at a time and seven steps a pass.
#include "heat.cuh"

__global__ void heat2d1(int n, const double *u, double *v, double c0, double c1)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x + 1, y = blockIdx.y * blockDim.y + threadIdx.y + 1,
        i = y * n + x;
    if (x < n - 1 && y < n - 1)
        v[i] = c0 * u[i] + c1 * (u[i - 1] + u[i + 1] + u[i - n] + u[i + n]);
}

// A warp streams down a strip of 32 * W columns, holding two rows of every time level in registers.
template <int T, int W, int ROWS>
__global__ __launch_bounds__(128) void heat2d_fused(int n, const double *__restrict__ u,
                                                    double *__restrict__ v, double c0, double c1)
{
    constexpr int HALO = T + 1, WIDTH = 32 * W - 2 * HALO; // even, so 16-byte accesses stay aligned
    int lane = threadIdx.x % 32, left = (blockIdx.x * 4 + threadIdx.x / 32) * WIDTH;
    int x = left - HALO + lane * W, top = blockIdx.y * ROWS, bottom = min(top + ROWS, n);
    if (left >= n)
        return;
    double above[T][W] = {}, centre[T][W] = {}, row[W], ahead[W];
    auto load = [&](int y) {
#pragma unroll
        for (int k = 0; k < W; k += 2) {
            double2 p = *(const double2 *)&u[min(max(y, 0), n - 1) * n + min(max(x + k, 0), n - 2)];
            ahead[k] = p.x, ahead[k + 1] = p.y;
        }
    };
    load(top - T);
#pragma unroll 3
    for (int y = top - T; y < bottom + T; y++) {
#pragma unroll
        for (int k = 0; k < W; k++)
            row[k] = ahead[k];
        load(y + 1);
#pragma unroll
        for (int t = 0; t < T; t++) {
            double west = __shfl_up_sync(~0u, centre[t][W - 1], 1),
                   east = __shfl_down_sync(~0u, centre[t][0], 1), out[W];
            bool inner_row = y - t - 1 >= 1 && y - t - 1 < n - 1;
#pragma unroll
            for (int k = 0; k < W; k++) {
                out[k] = centre[t][k];
                if (inner_row && x + k >= 1 && x + k < n - 1)
                    out[k] = c0 * centre[t][k] +
                             c1 * ((k ? centre[t][k - 1] : west) + (k < W - 1 ? centre[t][k + 1] : east) +
                                   above[t][k] + row[k]);
            }
#pragma unroll
            for (int k = 0; k < W; k++)
                above[t][k] = centre[t][k], centre[t][k] = row[k], row[k] = out[k];
        }
#pragma unroll
        for (int k = 0; k < W; k += 2)
            if (y - T >= top && x + k >= left && x + k < min(left + WIDTH, n))
                *(double2 *)&v[(y - T) * n + x + k] = {row[k], row[k + 1]};
    }
}

template <int T>
static void heat2d_pass(int n, double *&u, double *&v)
{
    constexpr int W = 4, ROWS = 128;
    heat2d_fused<T, W, ROWS>
        <<<dim3(blocks(n, 4 * (32 * W - 2 * T - 2)), blocks(n, ROWS)), 128>>>(n, u, v, 0.6, 0.1);
    std::swap(u, v);
}

void heat2d()
{
    int n = 8192;
    auto step = [n](double *u, double *v) {
        heat2d1<<<dim3(n / 64, n / 4), dim3(64, 4)>>>(n, u, v, 0.6, 0.1);
    };
    heat("heat2d.plain", (size_t)n * n, [&](double *u, double *v) {
        for (int s = 0; s < 48; s++, std::swap(u, v))
            step(u, v);
    });
    heat("heat2d.fused", (size_t)n * n, [&](double *u, double *v) {
        for (int s = 0; s < 6; s++)
            heat2d_pass<7>(n, u, v);
        heat2d_pass<5>(n, u, v);
        step(u, v);
    });
}
