// A sparse matrix in CSR form times a vector, with one or four lanes a row.
#include "reference.cuh"

template <int LANES>
__global__ void spmv_rows(int n, const int *__restrict__ first, const int *__restrict__ column,
                          const double *__restrict__ value, const double *__restrict__ x,
                          double *__restrict__ y)
{
    int row = blockIdx.x * (256 / LANES) + threadIdx.x / LANES, lane = threadIdx.x % LANES;
    double sum = 0;
    if (row < n)
        for (int k = first[row] + lane, end = first[row + 1]; k < end; k += LANES)
            sum += value[k] * x[column[k]];
    for (int d = LANES / 2; d; d /= 2)
        sum += __shfl_down_sync(~0u, sum, d, LANES);
    if (row < n && lane == 0)
        y[row] = sum;
}

void spmv()
{
    int side = 200, n = side * side * side;
    std::vector<int> starts, columns;
    for (int row = 0; row < n; row++) {
        starts.push_back((int)columns.size());
        for (int band = 0; band < 27; band++) {
            int at = row + (band / 9 - 1) * side * side + (band / 3 % 3 - 1) * side + band % 3 - 1;
            if (at >= 0 && at < n)
                columns.push_back(at);
        }
    }
    starts.push_back((int)columns.size());
    Array<int> first(starts), column(columns);
    Array<double> value(columns.size(), 0), x(n, 0), y(n, 1), z(n, 1);
    measure(
        "spmv.plain",
        [&] { spmv_rows<1><<<blocks(n, 256), 256>>>(n, first.dev, column.dev, value.dev, x.dev, y.dev); },
        [&] { return y.check(); });
    measure(
        "spmv.tuned",
        [&] { spmv_rows<4><<<blocks(n, 64), 256>>>(n, first.dev, column.dev, value.dev, x.dev, z.dev); },
        [&] { return z.check(); });
}
