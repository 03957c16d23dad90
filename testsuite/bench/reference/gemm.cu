// Matrix products, one thread an element and by cuBLAS.
#include "reference.cuh"

#include <cublas_v2.h>
#include <string>

template <class T>
__global__ void gemm1(int n, const T *a, const T *b, T *c)
{
    int j = blockIdx.x * 32 + threadIdx.x, i = blockIdx.y * 8 + threadIdx.y;
    T sum = 0;
    for (int k = 0; k < n; k++)
        sum += a[i * n + k] * b[k * n + j];
    c[i * n + j] = sum;
}

template <class T, class Gemm>
static void gemm(std::string name, Gemm library)
{
    int n = 5120;
    Array<T> a((size_t)n * n, 0), b((size_t)n * n, 7), c((size_t)n * n, 1), d((size_t)n * n, 1);
    T one = 1, zero = 0;
    cublasHandle_t blas;
    OK(cublasCreate(&blas));
    measure((name + ".plain").c_str(),
            [&] { gemm1<<<dim3(n / 32, n / 8), dim3(32, 8)>>>(n, a.dev, b.dev, c.dev); },
            [&] { return c.check(); });
    measure(
        (name + ".cublas").c_str(),
        [&] {
            OK(library(blas, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, b.dev, n, a.dev, n, &zero, d.dev, n));
        },
        [&] { return d.check(); });
}

void sgemm()
{
    gemm<float>("sgemm", cublasSgemm);
}
void dgemm()
{
    gemm<double>("dgemm", cublasDgemm);
}
