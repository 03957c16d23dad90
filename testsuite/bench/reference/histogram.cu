// A histogram, with its bins in global and in shared memory.
#include "reference.cuh"

__global__ void histogram1(const int *key, int *bins)
{
    atomicAdd(&bins[key[blockIdx.x * 256 + threadIdx.x]], 1);
}

__global__ void histogram_shared(int quads, const int4 *__restrict__ key, int *bins)
{
    __shared__ int local[256];
    local[threadIdx.x] = 0;
    __syncthreads();
    for (int i = blockIdx.x * 256 + threadIdx.x; i < quads; i += gridDim.x * 256) {
        int4 k = key[i];
        atomicAdd(&local[k.x], 1), atomicAdd(&local[k.y], 1), atomicAdd(&local[k.z], 1),
            atomicAdd(&local[k.w], 1);
    }
    __syncthreads();
    atomicAdd(&bins[threadIdx.x], local[threadIdx.x]);
}

void histogram()
{
    int n = 1 << 28;
    Array<int> key(n, 0, 256), a(std::vector<int>(256)), b(std::vector<int>(256));
    measure(
        "histogram.plain", [&] { histogram1<<<n / 256, 256>>>(key.dev, a.dev); }, [&] { return a.check(0); });
    measure(
        "histogram.tuned", [&] { histogram_shared<<<132 * 8, 256>>>(n / 4, (int4 *)key.dev, b.dev); },
        [&] { return b.check(0); });
}
