// cuSPARSE, which balances rows of any length.
#include "../reference.cuh"

#include <cusparse.h>

__global__ void blend(double *rank, const double *next)
{
    int i = blockIdx.x * 256 + threadIdx.x;
    rank[i] = 0.15 * rank[i] + 0.85 * next[i];
}

void page_rank()
{
    int n = 1 << 22;
    std::vector<int> starts{0};
    std::vector<double> weights;
    for (int i = 0; i < n; i++) {
        int length = 1 + (int)(1 / (bench_input(i) + 16.0 / n));
        starts.push_back(starts[i] + length), weights.insert(weights.end(), length, 1.0 / length);
    }
    Array<int> first(starts), source(starts[n], [&](size_t k) { return n * bench_input(k + 11); });
    Array<double> weight(weights), rank(n, [](size_t i) { return bench_input(i + 7); }), next(n);
    cusparseHandle_t sparse;
    cusparseSpMatDescr_t a;
    cusparseDnVecDescr_t x, y;
    double one = 1, zero = 0;
    size_t bytes;
    OK(cusparseCreate(&sparse));
    OK(cusparseCreateCsr(&a, n, n, starts[n], first.dev, source.dev, weight.dev, CUSPARSE_INDEX_32I,
                         CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
    OK(cusparseCreateDnVec(&x, n, rank.dev, CUDA_R_64F));
    OK(cusparseCreateDnVec(&y, n, next.dev, CUDA_R_64F));
    OK(cusparseSpMV_bufferSize(sparse, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, a, x, &zero, y, CUDA_R_64F,
                               CUSPARSE_SPMV_ALG_DEFAULT, &bytes));
    Array<char> buffer(bytes + 1);
    measure(
        "page_rank.expert",
        [&] {
            for (int t = 0; t < 10; t++) {
                OK(cusparseSpMV(sparse, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, a, x, &zero, y, CUDA_R_64F,
                                CUSPARSE_SPMV_ALG_DEFAULT, buffer.dev));
                blend<<<n / 256, 256>>>(rank.dev, next.dev);
            }
        },
        [&] { return rank.check(); });
}
