// Three kernels a step in one graph, with every scalar on the card.
#include "../reference.cuh"

#include <cub/cub.cuh>

__device__ static void add_block(double x, double *total)
{
    __shared__ cub::BlockReduce<double, 512>::TempStorage storage;
    x = cub::BlockReduce<double, 512>(storage).Sum(x);
    if (threadIdx.x == 0)
        atomicAdd(total, x);
}

// s[0] is the residual before a step, s[1] is p.Ap, and s[2] the residual after it.
__global__ void cg_start(int n, const double *b, double *x, double *r, double *p, double *s)
{
    int i = blockIdx.x * 512 + threadIdx.x;
    x[i] = 0, r[i] = p[i] = b[i];
    add_block(b[i] * b[i], s);
}

__global__ void cg_product(const int *__restrict__ first, const int *__restrict__ column,
                           const double *__restrict__ value, const double *__restrict__ p,
                           double *__restrict__ ap, double *s)
{
    if (!(s[0] > 1e-20))
        return;
    int i = blockIdx.x * 512 + threadIdx.x;
    double sum = 0;
    for (int k = first[i]; k < first[i + 1]; k++)
        sum += value[k] * p[column[k]];
    ap[i] = sum;
    add_block(sum * p[i], s + 1);
}

__global__ void cg_residual(const double *__restrict__ ap, double *__restrict__ r, double *s)
{
    if (!(s[0] > 1e-20))
        return;
    int i = blockIdx.x * 512 + threadIdx.x;
    double left = r[i] -= s[0] / s[1] * ap[i];
    add_block(left * left, s + 2);
}

__global__ void cg_direction(const double *__restrict__ r, double *__restrict__ x, double *__restrict__ p,
                             const double *s)
{
    if (!(s[0] > 1e-20))
        return;
    int i = blockIdx.x * 512 + threadIdx.x;
    x[i] += s[0] / s[1] * p[i];
    p[i] = r[i] + s[2] / s[0] * p[i];
}

void conjugate_gradient()
{
    int side = 80, n = side * side * side, grid = n / 512;
    std::vector<int> starts, columns;
    std::vector<double> values;
    for (int i = 0; i < n; i++) {
        starts.push_back(columns.size()), columns.push_back(i), values.push_back(6);
        for (int stride : {1, side, side * side})
            for (int way : {-1, 1})
                if (unsigned(i / stride % side + way) < unsigned(side))
                    columns.push_back(i + way * stride), values.push_back(-1);
    }
    starts.push_back(columns.size());
    Array<int> first(starts), column(columns);
    Array<double> value(values), b(n, bench_input), x(n), r(n), p(n), ap(n), s(201);
    cudaGraphExec_t solve = capture([&](cudaStream_t stream) {
        cudaMemsetAsync(s.dev, 0, 201 * sizeof(double), stream);
        cg_start<<<grid, 512, 0, stream>>>(n, b.dev, x.dev, r.dev, p.dev, s.dev);
        for (int t = 0; t < 100; t++) {
            cg_product<<<grid, 512, 0, stream>>>(first.dev, column.dev, value.dev, p.dev, ap.dev,
                                                 s.dev + 2 * t);
            cg_residual<<<grid, 512, 0, stream>>>(ap.dev, r.dev, s.dev + 2 * t);
            cg_direction<<<grid, 512, 0, stream>>>(r.dev, x.dev, p.dev, s.dev + 2 * t);
        }
    });
    measure(
        "conjugate_gradient.expert", [&] { OK(cudaGraphLaunch(solve, 0)); }, [&] { return x.check(); });
}
