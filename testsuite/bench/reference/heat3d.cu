// The 3D heat equation, a step at a time and three steps a pass.
#include "heat.cuh"

template <int PLANES>
__global__ void heat3d_column(int n, const double *__restrict__ u, double *__restrict__ v, double c0,
                              double c1)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y + 1,
        z = blockIdx.z * PLANES + 1;
    if (x < 1 || x >= n - 1 || y >= n - 1)
        return;
    int plane = n * n, i = z * plane + y * n + x;
#pragma unroll
    for (int k = 0; k < PLANES; k++, i += plane)
        v[i] = c0 * u[i] + c1 * (u[i - 1] + u[i + 1] + u[i - n] + u[i + n] + u[i - plane] + u[i + plane]);
}

// A block streams a 64 x (WARPS * R) tile along z. A thread holds 2 x R cells of two planes of every
// time level; x neighbours come by shuffle, and y neighbours of other warps through shared memory.
template <int T, int R, int WARPS, int PLANES>
__global__ __launch_bounds__(32 * WARPS) void heat3d_fused(int n, const double *__restrict__ u,
                                                           double *__restrict__ v, double c0, double c1)
{
    constexpr int HALO = T + 1, WIDTH = 64 - 2 * HALO, HEIGHT = WARPS * R - 2 * T;
    extern __shared__ double2 shared[];
    auto edge = (double2(*)[T][WARPS][2][32])shared;
    int lane = threadIdx.x, warp = threadIdx.y, left = blockIdx.x * WIDTH, top = blockIdx.y * HEIGHT;
    int x = left - HALO + 2 * lane, y = top - T + warp * R, front = blockIdx.z * PLANES,
        back = min(front + PLANES, n);
    double2 below[T][R] = {}, centre[T][R] = {}, plane[R], ahead[R];
    auto load = [&](int z) {
#pragma unroll
        for (int r = 0; r < R; r++)
            ahead[r] = *(const double2 *)&u[(min(max(z, 0), n - 1) * n + min(max(y + r, 0), n - 1)) * n +
                                            min(max(x, 0), n - 2)];
    };
    load(front - T);
#pragma unroll 3
    for (int z = front - T; z < back + T; z++) {
#pragma unroll
        for (int r = 0; r < R; r++)
            plane[r] = ahead[r];
        load(z + 1);
#pragma unroll
        for (int t = 0; t < T; t++) {
            double2 north = edge[z & 1][t][max(warp - 1, 0)][1][lane],
                    south = edge[z & 1][t][min(warp + 1, WARPS - 1)][0][lane], out[R];
            edge[~z & 1][t][warp][0][lane] = plane[0];
            edge[~z & 1][t][warp][1][lane] = plane[R - 1];
#pragma unroll
            for (int r = 0; r < R; r++) {
                double2 c = centre[t][r], p = r ? centre[t][r - 1] : north,
                        q = r < R - 1 ? centre[t][r + 1] : south;
                double west = __shfl_up_sync(~0u, c.y, 1), east = __shfl_down_sync(~0u, c.x, 1);
                bool inner = z - t - 1 >= 1 && z - t - 1 < n - 1 && y + r >= 1 && y + r < n - 1;
                out[r] = c;
                if (inner && x >= 1)
                    out[r].x = c0 * c.x + c1 * (west + c.y + p.x + q.x + below[t][r].x + plane[r].x);
                if (inner && x < n - 2)
                    out[r].y = c0 * c.y + c1 * (c.x + east + p.y + q.y + below[t][r].y + plane[r].y);
            }
#pragma unroll
            for (int r = 0; r < R; r++)
                below[t][r] = centre[t][r], centre[t][r] = plane[r], plane[r] = out[r];
        }
#pragma unroll
        for (int r = 0; r < R; r++)
            if (z - T >= front && x >= left && x < min(left + WIDTH, n) && y + r >= top &&
                y + r < min(top + HEIGHT, n))
                *(double2 *)&v[((z - T) * n + y + r) * n + x] = plane[r];
        __syncthreads();
    }
}

template <int R, int WARPS, int PLANES>
static void heat3d_in_threes(int n, double *u, double *v)
{
    constexpr int T = 3, BYTES = 2 * T * WARPS * 2 * 32 * sizeof(double2);
    auto kernel = heat3d_fused<T, R, WARPS, PLANES>;
    OK(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, BYTES));
    dim3 grid(blocks(n, 62 - 2 * T), blocks(n, WARPS * R - 2 * T), blocks(n, PLANES));
    for (int s = 0; s < 7; s++, std::swap(u, v))
        kernel<<<grid, dim3(32, WARPS), BYTES>>>(n, u, v, 0.4, 0.1);
    for (int s = 0; s < 3; s++, std::swap(u, v))
        heat3d_column<6><<<dim3(n / 64, n / 4, 85), dim3(64, 4)>>>(n, u, v, 0.4, 0.1);
}

void heat3d()
{
    int n = 512;
    size_t cells = (size_t)n * n * n;
    heat("heat3d.plain", cells, [&](double *u, double *v) {
        for (int s = 0; s < 24; s++, std::swap(u, v))
            heat3d_column<1><<<dim3(n / 16, n / 16, 510), dim3(16, 16)>>>(n, u, v, 0.4, 0.1);
    });
    heat("heat3d.tuned", cells, [&](double *u, double *v) {
        for (int s = 0; s < 24; s++, std::swap(u, v))
            heat3d_column<6><<<dim3(n / 64, n / 4, 85), dim3(64, 4)>>>(n, u, v, 0.4, 0.1);
    });
    // The shape matters: 4 rows x 8 warps is slower than no fusion at all.
    heat("heat3d.fused", cells, [&](double *u, double *v) { heat3d_in_threes<2, 16, 64>(n, u, v); });
}
