/* Data clauses that name a pointer and mean what it points to. */
/* test: report 'from' has no bounds, so it is taken as */
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 70, COLUMNS = 90, N = ROWS * COLUMNS };

static void declared_extents(int rows, int columns, int fixed[ROWS][COLUMNS], int varying[rows][columns])
{
#pragma acc data copyin(fixed) copy(varying)
    {
#pragma acc kernels present(fixed, varying)
        for (int r = 0; r < rows; r++)
            for (int c = 0; c < columns; c++)
                varying[r][c] += fixed[r][c];
    }
}

static void reduced(int n, int bins[n], const int *values)
{
#pragma acc parallel loop reduction(+ : bins) copyin(values[0 : N])
    for (int i = 0; i < N; i++)
        bins[values[i] % n] += i;
}

static void inferred(int n, const int *from, int *to)
{
#pragma acc parallel loop copyin(from) copyout(to)
    for (int i = 1; i < n - 1; i += 2)
        to[i] = from[i - 1] - 2 * from[i + 1];
}

static void inferred_only_further_in(int *values)
{
#pragma acc data copy(values)
    {
        int first = values[3] % 5 + 5;
#pragma acc kernels
        for (int i = first; i < N / 2; i++)
            values[i] += i;
    }
}

static void found_on_the_device(int n, int *values)
{
#pragma acc enter data copyin(values[0 : n])
    values[5] = -5;
#pragma acc update device(values)
#pragma acc parallel loop present(values)
    for (int i = 0; i < n; i++)
        values[i] *= 3;
#pragma acc update self(values)
    printf("%d %d\n", values[5], values[n - 1]);
#pragma acc parallel loop present(values)
    for (int i = 0; i < n; i++)
        values[i] += i;
#pragma acc exit data copyout(values)
}

static void show(const int *values)
{
    long sum = 0;
    for (int i = 0; i < N; i++)
        sum += (long)values[i] * (i % 17 + 1);
    printf("%ld\n", sum);
}

int main(void)
{
    int *x = malloc(N * sizeof *x), *y = malloc(N * sizeof *y);
    for (int i = 0; i < N; i++) {
        x[i] = i % 31;
        y[i] = i % 7;
    }
    declared_extents(ROWS, COLUMNS, (int(*)[COLUMNS])x, (int(*)[COLUMNS])y);
    show(y);
    reduced(9, y, x);
    inferred(N, x, y);
    show(y);
    inferred_only_further_in(y);
    found_on_the_device(N, y);
    show(y);
    free(x);
    free(y);
    return 0;
}
