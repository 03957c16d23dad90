/* Conjugate gradients on a sparse matrix in CSR form: the 5-point Laplacian of a square. The data stay on the
 * device, and only the dot products come back.
 * Usage: conjugate_gradient [SIDE]
 * test: self-checking */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    int rows, count;
    int *first, *column;
    double *value;
} Matrix;

static void *allocate(int count, size_t size)
{
    void *block = calloc(count, size);
    if (!block) {
        fprintf(stderr, "out of memory\n");
        exit(1);
    }
    return block;
}

static Matrix laplacian(int side)
{
    static const int dy[] = {-1, 0, 0, 0, 1}, dx[] = {0, -1, 0, 1, 0};
    int n = side * side;
    Matrix a = {n, 0, allocate(n + 1, sizeof(int)), allocate(5 * n, sizeof(int)),
                allocate(5 * n, sizeof(double))};
    for (int row = 0; row < n; row++) {
        for (int k = 0; k < 5; k++) {
            int y = row / side + dy[k], x = row % side + dx[k];
            if (y >= 0 && y < side && x >= 0 && x < side) {
                a.column[a.count] = y * side + x;
                a.value[a.count++] = y * side + x == row ? 4 : -1;
            }
        }
        a.first[row + 1] = a.count;
    }
    return a;
}

static void multiply(const Matrix *a, const double *restrict x, double *restrict y)
{
    const int n = a->rows, *first = a->first, *column = a->column;
    const double *value = a->value;
#pragma acc parallel loop present(first, column, value, x, y)
    for (int row = 0; row < n; row++) {
        double sum = 0;
#pragma acc loop reduction(+:sum)
        for (int k = first[row]; k < first[row + 1]; k++)
            sum += value[k] * x[column[k]];
        y[row] = sum;
    }
}

static double dot(int n, const double *x, const double *y)
{
    double sum = 0;
#pragma acc parallel loop reduction(+:sum) present(x, y)
    for (int i = 0; i < n; i++)
        sum += x[i] * y[i];
    return sum;
}

/* y = a*x + b*y */
static void combine(int n, double a, const double *restrict x, double b, double *restrict y)
{
#pragma acc parallel loop present(x, y)
    for (int i = 0; i < n; i++)
        y[i] = a * x[i] + b * y[i];
}

/* Improves x, which starts at zero; r starts as the right-hand side. Returns the number of iterations. */
static int solve(const Matrix *a, double *x, double *r)
{
    int n = a->rows, iterations = 0;
    double *p = allocate(n, sizeof *p), *q = allocate(n, sizeof *q);
#pragma acc data copyin(p[0:n]) create(q[0:n])
    {
        double residual = dot(n, r, r), target = 1e-22 * residual, beta = 0;
        for (; residual > target && iterations < n; iterations++) {
            combine(n, 1, r, beta, p);
            multiply(a, p, q);
            double alpha = residual / dot(n, p, q), previous = residual;
            combine(n, alpha, p, 1, x);
            combine(n, -alpha, q, 1, r);
            residual = dot(n, r, r);
            beta = residual / previous;
        }
    }
    free(p);
    free(q);
    return iterations;
}

int main(int argc, char **argv)
{
    int side = argc > 1 ? atoi(argv[1]) : 24, n = side * side, iterations, wrong = 0;
    Matrix a = laplacian(side);
    double *exact = allocate(n, sizeof *exact), *x = allocate(n, sizeof *x), *b = allocate(n, sizeof *b);
    for (int i = 0; i < n; i++)
        exact[i] = sin(i);

#pragma acc data copyin(a.first[0:n + 1], a.column[0:a.count], a.value[0:a.count])
#pragma acc data copyin(exact[0:n]) copy(x[0:n]) create(b[0:n])
    {
        multiply(&a, exact, b);
        iterations = solve(&a, x, b);
    }

    for (int i = 0; i < n; i++)
        wrong += !(fabs(x[i] - exact[i]) < 1e-6);
    printf("conjugate_gradient: %d unknowns, %d iterations, %d wrong\n", n, iterations, wrong);
    free(a.first);
    free(a.column);
    free(a.value);
    free(exact);
    free(x);
    free(b);
    return wrong != 0;
}
