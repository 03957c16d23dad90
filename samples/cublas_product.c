/* A matrix product by cuBLAS between two regions. `host_data` lends it the device addresses.
 * test: needs cuda
 * test: self-checking
 * test: flags -lcublas */
#include <cublas_v2.h>
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 200 };

static void require(cublasStatus_t status)
{
    if (status != CUBLAS_STATUS_SUCCESS) {
        fprintf(stderr, "cuBLAS failed with code %d\n", (int)status);
        exit(1);
    }
}

int main(void)
{
    static double a[N * N], b[N * N], c[N * N];
    const double one = 1, zero = 0;
    int wrong = 0;
    cublasHandle_t blas;
    require(cublasCreate(&blas));
    /* On the regions' own stream, the product keeps its order with the regions. */
    require(cublasSetStream(blas, acc_get_cuda_stream(acc_async_sync)));

#pragma acc data create(a, b, c)
    {
#pragma acc parallel loop collapse(2)
        for (int i = 0; i < N; i++)
            for (int j = 0; j < N; j++) {
                a[i * N + j] = i + j;
                b[i * N + j] = j;
            }

            /* cuBLAS reads matrices by columns, so b times a there is a times b here. */
#pragma acc host_data use_device(a, b, c)
        require(cublasDgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, N, N, N, &one, b, N, a, N, &zero, c, N));

#pragma acc parallel loop collapse(2) reduction(+:wrong)
        for (int i = 0; i < N; i++)
            for (int j = 0; j < N; j++)
                wrong += c[i * N + j] != j * N * (i + 0.5 * (N - 1));
    }
    require(cublasDestroy(blas));
    printf("cublas_product: %d wrong\n", wrong);
    return wrong != 0;
}
