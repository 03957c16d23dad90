/* A sparse matrix times a vector by cuSPARSE, on arrays that data clauses manage.
 * test: needs cuda
 * test: self-checking
 * test: flags -lcusparse */
#include <cusparse.h>
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 5000 };

static void require(cusparseStatus_t status)
{
    if (status != CUSPARSE_STATUS_SUCCESS) {
        fprintf(stderr, "cuSPARSE failed: %s\n", cusparseGetErrorString(status));
        exit(1);
    }
}

/* y = A x, where every pointer is a device address. */
static void multiply(int count, int *first, int *column, double *value, double *x, double *y)
{
    const double one = 1, zero = 0;
    cusparseHandle_t sparse;
    cusparseSpMatDescr_t matrix;
    cusparseDnVecDescr_t in, out;
    size_t bytes;
    require(cusparseCreate(&sparse));
    require(cusparseSetStream(sparse, acc_get_cuda_stream(acc_async_sync)));
    require(cusparseCreateCsr(&matrix, N, N, count, first, column, value, CUSPARSE_INDEX_32I,
                              CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
    require(cusparseCreateDnVec(&in, N, x, CUDA_R_64F));
    require(cusparseCreateDnVec(&out, N, y, CUDA_R_64F));
    require(cusparseSpMV_bufferSize(sparse, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix, in, &zero, out,
                                    CUDA_R_64F, CUSPARSE_SPMV_ALG_DEFAULT, &bytes));
    void *buffer = acc_malloc(bytes);
    require(cusparseSpMV(sparse, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix, in, &zero, out, CUDA_R_64F,
                         CUSPARSE_SPMV_ALG_DEFAULT, buffer));
    acc_wait_all();
    acc_free(buffer);
    require(cusparseDestroyDnVec(in));
    require(cusparseDestroyDnVec(out));
    require(cusparseDestroySpMat(matrix));
    require(cusparseDestroy(sparse));
}

int main(void)
{
    static int first[N + 1], column[3 * N];
    static double value[3 * N], x[N], y[N];
    int count = 0;
    for (int row = 0; row < N; row++) {
        for (int at = row ? row - 1 : 0; at <= row + 1 && at < N; at++) {
            column[count] = at;
            value[count++] = at == row ? -2 : 1;
        }
        first[row + 1] = count;
    }

#pragma acc data copyin(first, column, value) create(x) copyout(y)
    {
#pragma acc parallel loop
        for (int i = 0; i < N; i++)
            x[i] = (double)i * i;
#pragma acc host_data use_device(first, column, value, x, y)
        multiply(count, first, column, value, x, y);
    }

    /* The second difference of the squares. */
    int wrong = 0;
    for (int i = 1; i < N - 1; i++)
        wrong += y[i] != 2;
    printf("cusparse_product: %d wrong\n", wrong);
    return wrong != 0;
}
