/* A plain nest, a nest whose loops change places, and a reduction. */
void gather(int n, float *restrict to, const float *restrict from, const int *restrict order)
{
#pragma acc parallel loop present(to, from, order)
    for (int i = 0; i < n; i++)
        if (i % 2 == 0)
            to[i] = from[order[i]];
}

int count_large(int rows, int columns, const double *a)
{
    int count = 0;
#pragma acc parallel loop collapse(2) reduction(+ : count) present(a)
    for (int j = 0; j < columns; j += 2)
        for (int i = 0; i < rows; i++)
            count += a[i * columns + j] > 1;
    return count;
}
