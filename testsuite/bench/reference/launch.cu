// Many small launches, with a wait after each or after all.
#include "reference.cuh"

__global__ void tiny(double *x, int step)
{
    int i = blockIdx.x * 128 + threadIdx.x;
    x[i] = 0.999 * x[i] + (i ^ step) % 7;
}

void launch()
{
    for (bool wait : {true, false}) {
        Array<double> x(std::vector<double>(4096));
        measure(
            wait ? "launch.wait_each" : "launch.wait_once",
            [&] {
                for (int step = 0; step < 2000; step++) {
                    tiny<<<32, 128>>>(x.dev, step);
                    if (wait)
                        cudaDeviceSynchronize();
                }
            },
            [&] { return x.check(); });
    }
}
