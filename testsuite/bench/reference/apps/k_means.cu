// A thread keeps its point in registers; centres and sums are in shared memory.
#include "../reference.cuh"

__global__ void assign(int n, const float4 *__restrict__ point, const float *__restrict__ centre,
                       int *nearest, float *total)
{
    __shared__ __align__(16) float centres[32][16];
    __shared__ float sums[32][17]; // the last column counts the members
    for (int k = threadIdx.x; k < 32 * 17; k += 256)
        sums[k / 17][k % 17] = 0;
    for (int k = threadIdx.x; k < 32 * 16; k += 256)
        centres[k / 16][k % 16] = centre[k];
    __syncthreads();
    for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256) {
        __align__(16) float p[16];
        float least = 1e30f;
        int best = 0;
        for (int d = 0; d < 4; d++)
            ((float4 *)p)[d] = point[4 * i + d];
#pragma unroll 4
        for (int c = 0; c < 32; c++) {
            float distance = 0;
            for (int d = 0; d < 16; d++)
                distance += (p[d] - centres[c][d]) * (p[d] - centres[c][d]);
            if (distance < least)
                least = distance, best = c;
        }
        nearest[i] = best;
        for (int d = 0; d < 16; d++)
            atomicAdd(&sums[best][d], p[d]);
        atomicAdd(&sums[best][16], 1.f);
    }
    __syncthreads();
    for (int k = threadIdx.x; k < 32 * 17; k += 256)
        atomicAdd(total + k, sums[k / 17][k % 17]);
}

__global__ void recentre(float *centre, float *total)
{
    int c = threadIdx.y, d = threadIdx.x;
    if (total[c * 17 + 16])
        centre[c * 16 + d] = (float)(int)(4 * total[c * 17 + d] / total[c * 17 + 16]) / 4;
    __syncthreads();
    total[c * 17 + d] = total[c * 17 + 16] = 0;
}

void k_means()
{
    int n = 1 << 23;
    auto feature = [](size_t k) { return (int)(16 * bench_input(k)); };
    Array<float> point(16L * n, feature), centre(32 * 16, feature), total(32 * 17);
    Array<int> nearest(n);
    measure(
        "k_means.expert",
        [&] {
            for (int t = 0; t < 10; t++) {
                assign<<<2048, 256>>>(n, (float4 *)point.dev, centre.dev, nearest.dev, total.dev);
                recentre<<<1, dim3(16, 32)>>>(centre.dev, total.dev);
            }
        },
        [&] { return nearest.check(); });
}
