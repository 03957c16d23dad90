/* Ordinary loops over size_t and unsigned get the mappings and the inferred bounds that loops over int do. */
/* test: no-report stays serial */
/* test: no-report must be present */
/* test: no-report done with atomics */
/* test: report no subscript or index wraps around */
/* test: report vectorise: k along x */
/* test: report transpose: */
/* test: report unflatten: loop at */
/* test: report stencil */
#include <stdio.h>

enum { ROWS = 70, COLUMNS = 90, SIZE = ROWS * COLUMNS };

static void with_size(size_t n, size_t m, size_t low, const float *x, float *y)
{
#pragma acc kernels
    for (size_t k = low; k < n * m; k++)
        y[k] += k > low ? x[k - 1] : 0;
#pragma acc kernels
    for (size_t i = n; i > 0; i--)
        y[i - 1] += x[n - i];
#pragma acc kernels
    for (size_t i = low; i != n; i++)
        y[i] += x[(i + low) / 2];
#pragma acc kernels
    for (size_t i = 0; i < n; i++)
        for (size_t j = i + 1; j < n; j++)
            y[i * n + j] += x[j];
#pragma acc parallel loop
    for (size_t at = 0; at < n * m; at++)
        y[at] += (float)(at / m + at % m + at / (m * 2));
}

static void with_unsigned(unsigned n, unsigned m, unsigned low, unsigned stride, const float *x, float *y)
{
#pragma acc kernels
    for (unsigned k = 0; k < n * m; k++)
        y[k] += 2 * x[k];
#pragma acc kernels copy(y[0 : n]) copyin(x[0 : n])
    for (unsigned i = low; i < n; i += stride)
        y[i] += x[i];
#pragma acc kernels
    for (unsigned i = 0; i < n; i++)
        for (unsigned j = 0; j < m; j++)
            y[j * n + i] = x[i * m + j] + y[j * n + i];
#pragma acc kernels copy(y[0 : 100])
    for (unsigned i = 0; i < 100; i++)
        y[(i + low) % 100] += (float)i;
#pragma acc kernels
    for (unsigned i = 1; i < n - 1; i++)
        for (unsigned j = 1; j < m - 1; j++)
            y[i * m + j] += x[(i - 1) * m + j] + x[(i + 1) * m + j] + x[i * m + j - 1] + x[i * m + j + 1];
}

int main(void)
{
    static float x[SIZE], y[SIZE];
    for (int i = 0; i < SIZE; i++)
        x[i] = (float)(i % 17);
    with_size(ROWS, COLUMNS, 3, x, y);
    with_unsigned(ROWS, COLUMNS, 3, 4, x, y);
    unsigned long sum = 0;
    for (int i = 0; i < SIZE; i++)
        sum = sum * 31 + (unsigned long)y[i];
    printf("%lu\n", sum);
}
