// Four points a thread, and no remainders.
#include "../reference.cuh"

#include <utility>

__device__ static void spread(const float *__restrict__ f, int n, int x, int y, float (&here)[4],
                              float (&around)[4])
{
    const float *row = f + y * n;
    float4 c = *(const float4 *)(row + x), s = *(const float4 *)(f + (y ? y - 1 : n - 1) * n + x),
           t = *(const float4 *)(f + (y < n - 1 ? y + 1 : 0) * n + x);
    float w = row[x ? x - 1 : n - 1], e = row[x + 4 < n ? x + 4 : 0];
    here[0] = c.x, here[1] = c.y, here[2] = c.z, here[3] = c.w;
    around[0] = w + c.y + s.x + t.x - 4 * c.x, around[1] = c.x + c.z + s.y + t.y - 4 * c.y;
    around[2] = c.y + c.w + s.z + t.z - 4 * c.z, around[3] = c.z + e + s.w + t.w - 4 * c.w;
}

__global__ void react(int n, const float *__restrict__ u, const float *__restrict__ v, float *__restrict__ u2,
                      float *__restrict__ v2)
{
    int x = 4 * (blockIdx.x * 64 + threadIdx.x), y = blockIdx.y * 4 + threadIdx.y;
    float a[4], b[4], da[4], db[4];
    spread(u, n, x, y, a, da);
    spread(v, n, x, y, b, db);
    for (int k = 0; k < 4; k++) {
        float reaction = a[k] * b[k] * b[k];
        a[k] = a[k] + 0.16f * da[k] - reaction + 0.04f * (1 - a[k]);
        b[k] = b[k] + 0.08f * db[k] + reaction - 0.1f * b[k];
    }
    *(float4 *)(u2 + y * n + x) = {a[0], a[1], a[2], a[3]};
    *(float4 *)(v2 + y * n + x) = {b[0], b[1], b[2], b[3]};
}

void gray_scott()
{
    int n = 8192;
    Array<float> u(n * n, bench_input), v(n * n, [](size_t c) { return 0.5f * (float)bench_input(c + 7); }),
        u2(n * n), v2(n * n);
    measure(
        "gray_scott.expert",
        [&] {
            for (int t = 0; t < 48; t++) {
                react<<<dim3(n / 256, n / 4), dim3(64, 4)>>>(n, u.dev, v.dev, u2.dev, v2.dev);
                std::swap(u.dev, u2.dev), std::swap(v.dev, v2.dev);
            }
        },
        [&] { return u.check() + 0.5 * v.check(); });
}
