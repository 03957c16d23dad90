/* Conjugate gradients on a 7-point matrix. The kernels are in another file, and each step tests for
 * convergence. */
/* test: arguments 6
 * test: sources parts/algebra.c
 * test: ignore ms=[0-9.]*
 * test: tolerance 1e-9 */
#include "../bench.h"
#include "parts/algebra.h"

enum { MOST_STEPS = 100 };

static Matrix laplacian(int side)
{
    int n = side * side * side, count = 0, stride[] = {1, side, side * side};
    Matrix a = {n, malloc((n + 1) * sizeof(int)), malloc(7L * n * sizeof(int)),
                malloc(7L * n * sizeof(double))};
    for (int i = 0; i < n; i++) {
        a.first[i] = count;
        a.column[count] = i;
        a.value[count++] = 6;
        for (int axis = 0; axis < 3; axis++)
            for (int way = -1; way <= 1; way += 2) {
                int place = i / stride[axis] % side + way;
                if (place >= 0 && place < side) {
                    a.column[count] = i + way * stride[axis];
                    a.value[count++] = -1;
                }
            }
    }
    a.first[n] = count;
    return a;
}

static void solve(const Matrix *a, const double *b, double *x, double *r, double *p, double *ap)
{
    int n = a->rows;
    combine(n, 0, b, 0, b, x);
    combine(n, 1, b, 0, b, r);
    combine(n, 1, b, 0, b, p);
    double residual = dot(n, r, r);
    for (int step = 0; step < MOST_STEPS && residual > 1e-20; step++) {
        multiply(a, p, ap);
        double alpha = residual / dot(n, p, ap), before = residual;
        combine(n, 1, x, alpha, p, x);
        combine(n, 1, r, -alpha, ap, r);
        residual = dot(n, r, r);
        combine(n, 1, r, residual / before, p, p);
    }
}

int main(int argc, char **argv)
{
    Matrix a = laplacian(bench_size(argc, argv, 80));
    int n = a.rows, count = a.first[n], *first = a.first, *column = a.column;
    double *value = a.value, *b = malloc(n * sizeof *b), *x = malloc(n * sizeof *x);
    double *r = malloc(n * sizeof *r), *p = malloc(n * sizeof *p), *ap = malloc(n * sizeof *ap);
    double ms[BENCH_RUNS], check = 0;
    for (int i = 0; i < n; i++)
        b[i] = bench_input(i);
#pragma acc data copyin(first[0:n + 1], column[0:count], value[0:count], b[0:n]) copyout(x[0:n])             \
                                                             create(r[0:n], p[0:n], ap[0:n])
    for (int run = 0; run < BENCH_RUNS; run++) {
        double start = bench_now();
        solve(&a, b, x, r, p, ap);
        ms[run] = bench_now() - start;
    }
    for (int i = 0; i < n; i++)
        check += x[i] * bench_input(i + 3);
    bench_report("conjugate_gradient", ms, check);
    free(first);
    free(column);
    free(value);
    free(b);
    free(x);
    free(r);
    free(p);
    free(ap);
}
