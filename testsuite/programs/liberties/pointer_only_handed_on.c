/* A pointer that is only handed to routines, which at most test it, needs nothing on the device.
 * test: also --disable=all
 * test: also --check
 * test: no-report must be present */
#include <stdio.h>
#include <stdlib.h>

enum { N = 100 };
static const int *chosen;

static int ignore(const int *unused, int i)
{
    (void)unused;
    return i;
}

static const int *same(const int *pointer)
{
    return pointer;
}

static int pass_on(const int *pointer, int i)
{
    const int *next = pointer ? same(pointer + 1) : NULL;
    return ignore(next, i) + (next ? 1000 : 0) + (i % 4 ? pass_on(pointer, i - 1) : 0);
}

static int from_global(int i)
{
    return ignore(chosen, i);
}

static long sum_with(const int *absent)
{
    long sum = 0;
#pragma acc parallel loop reduction(+ : sum)
    for (int i = 0; i < N; i++)
        sum += pass_on(absent, i) + from_global(i);
    return sum;
}

int main(void)
{
    int *absent = calloc(N, sizeof *absent);
    chosen = absent;
    printf("%ld %ld\n", sum_with(absent), sum_with(NULL));
#pragma acc data copyin(absent[0 : N])
    printf("%ld\n", sum_with(absent));
    free(absent);
}
