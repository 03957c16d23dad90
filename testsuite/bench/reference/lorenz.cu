// An ensemble of Lorenz systems, one thread each.
#include "reference.cuh"

__device__ double3 slope(double3 s)
{
    return {10 * (s.y - s.x), s.x * (28 - s.z) - s.y, s.x * s.y - 8.0 / 3 * s.z};
}
__device__ double3 advance(double3 s, double h, double3 d)
{
    return {s.x + h * d.x, s.y + h * d.y, s.z + h * d.z};
}

__global__ void lorenz1(const double *x, double *z, double h, int runs)
{
    int i = blockIdx.x * 256 + threadIdx.x;
    double3 *state = (double3 *)(z + gridDim.x * 256), s = runs ? state[i] : double3{1 + x[i], 1, 1};
    for (int step = 0; step < 500; step++) {
        double3 k1 = slope(s), k2 = slope(advance(s, h / 2, k1)), k3 = slope(advance(s, h / 2, k2)),
                k4 = slope(advance(s, h, k3));
        s = advance(advance(advance(advance(s, h / 6, k1), h / 3, k2), h / 3, k3), h / 6, k4);
    }
    state[i] = s, z[i] = s.z;
}

void lorenz()
{
    int n = 1 << 22, runs = 0;
    Array<double> x(n, 0), z(4L * n, 0); // z, then the states
    z.count = n;
    measure(
        "lorenz.plain", [&] { lorenz1<<<n / 256, 256>>>(x.dev, z.dev, 1e-4, runs++); },
        [&] { return z.check(); });
}
