/* Bounds that are inferred from values of which only the device has the latest. */
#include <stdio.h>
#include <stdlib.h>

enum { SIZE = 1000 };

typedef struct {
    int first, count;
} Window;

static void show(const double *a)
{
    double sum = 0;
    for (int i = 0; i < SIZE; i++)
        sum += a[i] * (i + 1);
    printf("%.1f\n", sum);
}

static void from_scalar(double *a)
{
    int count = 5;
#pragma acc data copyin(count)
    {
#pragma acc kernels
        count = 600;
#pragma acc kernels
        for (int i = 0; i < count; i++)
            a[i] += i;
    }
}

static void from_elements(double *a, int *limits)
{
#pragma acc data copyin(limits[0 : 2])
    {
#pragma acc serial async(1)
        {
            limits[0] = 300;
            limits[1] = 500;
        }
#pragma acc parallel loop wait(1)
        for (int i = 0; i < limits[1]; i++)
            a[limits[0] + i] += i;
    }
}

static void from_members(double *a, Window *window)
{
#pragma acc data copyin(window[0 : 1])
    {
#pragma acc serial
        window->count = 700;
#pragma acc parallel loop
        for (int i = 0; i < window->count; i++)
            a[window->first + i] += i;
#pragma acc parallel loop copy(a)
        for (int i = 0; i < window->count; i++)
            a[i] *= 2;
    }
}

int main(void)
{
    double *a = calloc(SIZE, sizeof *a);
    if (!a)
        return 1;
    from_scalar(a);
    show(a);
    from_elements(a, (int[]){0, 1});
    show(a);
    from_members(a, &(Window){20, 0});
    show(a);
    free(a);
    return 0;
}
