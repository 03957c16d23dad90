/* Code translated from Fortran passes every number by its address. No clause names those, and the data
 * decides whether they are used. */
/* test: report implicit copyin(tolerance[0: */
/* test: also --disable=all */
#include <stdio.h>

enum { N = 100 };
static double a[N];

static void show(const char *title)
{
    double sum = 0;
    for (int i = 0; i < N; i++)
        sum += a[i] * (i + 1);
    printf("%s: %.6f\n", title, sum);
}

static void scale_large(const int *n, double *x, const double *factor)
{
#pragma acc kernels copy(x[0 : *n])
    for (int i = 0; i < *n; i++)
        if (x[i] > 5)
            x[i] *= *factor;
}

static void flag_large(const int *n, const double *x, int *info)
{
#pragma acc kernels copyin(x[0 : *n])
    for (int i = 0; i < *n; i++)
        if (x[i] > 12)
            *info = 1;
}

static void shrink(const int *n, double *x, const double *tolerance)
{
#pragma acc parallel loop copy(x[0 : *n])
    for (int i = 0; i < *n; i++)
        while (x[i] > 9 || x[i] > *tolerance)
            x[i] /= 2;
}

/* The index is lent too. */
static double element(const int *i, const double *x)
{
    return 2 * x[*i];
}

static void double_all(const int *n, double *x)
{
    int i = 0;
#pragma acc parallel loop copy(x[0 : *n])
    for (i = 0; i < *n; i++)
        x[i] = element(&i, x);
}

int main(void)
{
    int n = N;
    int info = 0;
    double two = 2;
    for (int i = 0; i < N; i++)
        a[i] = i % 13;
    flag_large(&n, a, &info);
    printf("before: %d\n", info);
    scale_large(&n, a, &two);
    show("by a number");
    flag_large(&n, a, &info);
    printf("after: %d\n", info);
    scale_large(&n, a, &a[6]);
    show("by an element");
    shrink(&n, a, &two);
    show("shrunk");
    scale_large(&n, a, NULL);
    show("none is large");
    double_all(&n, a);
    show("doubled");
    return 0;
}
