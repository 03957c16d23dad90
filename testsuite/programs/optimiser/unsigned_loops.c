/* Ordinary loops over size_t and unsigned get the mappings and the inferred bounds that loops over int do. */
/* test: no-report loop i stays serial */
/* test: no-report loop j stays serial */
/* test: no-report loop k stays serial */
/* test: no-report must be present */
/* test: no-report done with atomics */
/* test: report no subscript or index wraps around */
/* test: report vectorise: k along x */
/* test: report transpose: */
/* test: report unflatten: loop at */
/* test: report stencil */
/* test: report neighbouring threads share loop entry */
/* test: report neighbouring threads share loop column */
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

static void rows_from_data(const size_t *first, const unsigned *row_of, unsigned m, const float *x, float *y)
{
#pragma acc parallel loop copyin(first[0 : ROWS + 1], x[0 : SIZE]) copy(y[0 : ROWS])
    for (size_t row = 0; row < ROWS; row++)
        for (size_t entry = first[row]; entry < first[row + 1]; entry++)
            y[row] += x[entry];
#pragma acc parallel loop copyin(row_of[0 : ROWS], x[0 : SIZE])
    for (unsigned row = 0; row < ROWS; row++)
        for (unsigned column = 0; column < m; column++)
            y[row] += x[row_of[row] * m + column];
}

int main(void)
{
    static float x[SIZE], y[SIZE];
    for (int i = 0; i < SIZE; i++)
        x[i] = (float)(i % 17);
    with_size(ROWS, COLUMNS, 3, x, y);
    with_unsigned(ROWS, COLUMNS, 3, 4, x, y);
    size_t first[ROWS + 1] = {0};
    unsigned row_of[ROWS];
    for (int row = 0; row < ROWS; row++) {
        first[row + 1] = first[row] + row;
        row_of[row] = row * 3 % ROWS;
    }
    rows_from_data(first, row_of, COLUMNS, x, y);
    unsigned long sum = 0;
    for (int i = 0; i < SIZE; i++)
        sum = sum * 31 + (unsigned long)y[i];
    printf("%lu\n", sum);
}
