// saxpy and the dot product, and a plain copy as the limit of both.
#include "reference.cuh"

#include <cublas_v2.h>

__global__ void saxpy1(int n, float a, const float *x, float *y)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] = a * x[i] + y[i];
}

__global__ void saxpy4(float a, const float4 *__restrict__ x, float4 *__restrict__ y)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float4 p = x[i], q = y[i];
    y[i] = {a * p.x + q.x, a * p.y + q.y, a * p.z + q.z, a * p.w + q.w};
}

void saxpy()
{
    int n = 1 << 28;
    Array<float> x(n, 0), y(n, 7), z(n, 7);
    measure(
        "saxpy.plain", [&] { saxpy1<<<n / 256, 256>>>(n, 2, x.dev, y.dev); }, [&] { return y.check(); });
    measure(
        "saxpy.tuned", [&] { saxpy4<<<n / 1024, 256>>>(2, (float4 *)x.dev, (float4 *)z.dev); },
        [&] { return z.check(); });
    measure(
        "memcpy_1GiB.limit", [&] { cudaMemcpy(y.dev, x.dev, 4L * n, cudaMemcpyDeviceToDevice); },
        [] { return 0.0; });
}

void dot()
{
    int n = 1 << 27;
    Array<double> x(n, 0), y(n, 7);
    cublasHandle_t blas;
    OK(cublasCreate(&blas));
    double total = 0, sum;
    measure(
        "dot.cublas",
        [&] {
            OK(cublasDdot(blas, n, x.dev, 1, y.dev, 1, &sum));
            total += sum;
        },
        [&] { return total; });
}
