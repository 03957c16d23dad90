/* Products over a triangle, and sums of two products. */
/* test: report a[i * m + k] times a[lower * m + k], summed over k, on register tiles with FP64 tensor cores, within a
 * test: report a[k * n + upper] times a[k * n + i], summed over k, on register tiles with FP64 tensor cores, within a
 * test: report b[i * m + k] times a[updated * m + k], summed over k
 * test: report its two products are summed one after the other
 * test: report [scaled * m + k], summed over k
 * test: report [strict * m + k], summed over k
 * test: report [box * m + k], summed over k
 * test: no-report summed over growing
 * test: no-report summed over clamped
 * test: no-report summed over fed
 * test: no-report summed over held
 * test: tolerance 0 */
#include <stdio.h>

enum { N = 139, M = 18, ROOM = N * N };
static double left[ROOM], right[ROOM], result[ROOM];

static void report(void)
{
    unsigned hash = 0;
    for (int i = 0; i < ROOM; i++) {
        hash = hash * 31 + (unsigned)(long)result[i];
        result[i] = i % 5;
    }
    printf("%u\n", hash);
}

#define KERNELS _Pragma("acc kernels copyin(a[0:n * m], b[0:n * m]) copy(c[0:n * n])")

static void one_product(int n, int m, const double *a, const double *b, double *c)
{
    KERNELS
    for (int i = 0; i < n; i++)
        for (int lower = 0; lower <= i; lower++)
            for (int k = 0; k < m; k++)
                c[i * n + lower] += a[i * m + k] * a[lower * m + k];
    report();
#pragma acc parallel loop copyin(a [0:n * m]) copy(c [0:n * n])
    for (int i = 0; i < n - 1; i++)
#pragma acc loop
        for (int upper = i + 1; upper < n; upper++) {
            double sum = 0;
            for (int k = 0; k < m; k++)
                sum += a[k * n + i] * a[k * n + upper];
            c[i * n + upper] = sum;
            c[upper * n + i] = -sum;
        }
    report();
}

/* With `first` 0, a row is empty, and the factor's row for it is not on the device. */
static void strictly_lower(int first, int n, int m, const double *a, const double *b, double *c)
{
#pragma acc kernels copyin(a [m:(n - 1) * m], b [0:(n - 1) * m]) copy(c [0:n * n])
    for (int i = first; i < n; i++)
        for (int strict = 0; strict < i; strict++)
            for (int k = 0; k < m; k++)
                c[i * n + strict] -= a[i * m + k] * b[strict * m + k];
    report();
}

static void two_products(int n, int m, double alpha, const double *a, const double *b, double *c)
{
    KERNELS
    for (int i = 0; i < n; i++)
        for (int updated = 0; updated <= i; updated++)
            for (int k = 0; k < m; k++)
                c[i * n + updated] += a[i * m + k] * b[updated * m + k] + b[i * m + k] * a[updated * m + k];
    report();
    KERNELS
    for (int i = 0; i < n; i++) {
        for (int j = 0; j <= i; j++)
            c[i * n + j] *= 3;
        for (int k = 0; k < m; k++)
            for (int scaled = 0; scaled <= i; scaled++)
                c[i * n + scaled] +=
                    alpha * (a[scaled * m + k] * b[i * m + k] + b[scaled * m + k] * a[i * m + k]);
    }
    report();
    KERNELS
    for (int i = 0; i < n; i++)
        for (int box = 0; box < n; box++) {
            c[i * n + box] = i;
            for (int k = 0; k < m; k++) {
                double x = a[i * m + k], y = b[i * m + k];
                c[i * n + box] = c[i * n + box] + x * b[box * m + k] - y * a[box * m + k];
            }
        }
    report();
}

static void near_misses(int n, int m, const double *a, const double *b, double *c)
{
    KERNELS
    for (int i = 0; i < m; i++)
        for (int j = 0; j < n; j++)
            for (int growing = 0; growing <= i; growing++)
                c[i * n + j] += a[i * m + growing] * b[j * m + growing];
    report();
    KERNELS
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            for (int clamped = 0; clamped < m; clamped++)
                c[i * n + j] +=
                    a[i * m + clamped] * b[j * m + clamped] + b[i * m + clamped] * a[j * m + clamped];
            c[i * n + j] = c[i * n + j] > 200 ? 200 : c[i * n + j];
        }
    report();
    KERNELS
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            double old = c[i * n + j];
            for (int held = 0; held < m; held++)
                c[i * n + j] += a[i * m + held] * b[j * m + held] + old * b[i * m + held] * a[j * m + held];
        }
    report();
#pragma acc parallel loop collapse(2) copyin(a [0:n * m], b [0:n * m]) copy(c [0:n * n])
    for (int i = 0; i < n / 2; i++)
        for (int j = 0; j < n / 2; j++) {
            c[(n / 2 + i) * n + j] = 2;
            for (int fed = 0; fed < m; fed++)
                c[i * n + j] += a[i * m + fed] * b[j * m + fed] +
                                c[(n / 2 + i) * n + j] * b[i * m + fed] * a[j * m + fed];
        }
    report();
}

int main(void)
{
    for (unsigned i = 0; i < ROOM; i++) {
        left[i] = (i * 2654435761U >> 20) % 7;
        right[i] = (i * 40503U >> 7) % 5;
    }
    for (int n = 5; n <= N; n += N - 5) {
        one_product(n, M, left, right, result);
        strictly_lower(0, n, M, left, right, result);
        strictly_lower(1, n, M, left, right, result);
        two_products(n, M, 2, left, right, result);
    }
    near_misses(50, M, left, right, result);
}
