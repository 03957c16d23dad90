/* a[n] in a data clause stays one element wherever the construct may use that element.
 * test: also --disable=all
 * test: no-report cannot be meant */
#include <stdio.h>

enum { SIZE = 100 };
static int data[SIZE], out[SIZE];

static int plus(const int *a, int place, int addend)
{
    return a[place] + addend;
}

static void under_another_name(int *a, int n, int last)
{
#pragma acc parallel loop copy(a[0 : n])
    for (int i = 0; i < n; i++)
        a[i] += i;
#pragma acc serial copy(a[n])
    a[last] = -1;
#pragma acc parallel loop copyin(a[n])
    for (int i = 0; i < SIZE; i++)
        out[i] = plus(a, last, i);
#pragma acc parallel loop copy(a[n])
    for (int i = last; i <= last; i++)
        a[i] *= 7;
#pragma acc serial create(a[n])
    for (int i = 0; i < SIZE; i++) {
        a[last] = out[i] * 3;
        out[i] += a[last];
    }
    a[last] = 5;
}

static void within_the_range(int *a, int n, int zero, int one)
{
#pragma acc enter data copyin(a[1 : n])
#pragma acc parallel loop copy(a[1])
    for (int i = 1; i <= n; i++)
        a[i] *= 3;
#pragma acc parallel loop copy(a[7])
    for (int i = 5; i < 15; i++)
        a[i] += 2;
#pragma acc exit data copyout(a[1 : n])
#pragma acc parallel loop copy(a[zero])
    for (int i = 0; i < one; i++)
        a[i] = -3;
}

int main(void)
{
    for (int i = 0; i < SIZE; i++)
        data[i] = i + 1;
    under_another_name(data, 40, 40);
    within_the_range(data, 40, 0, 1);
    for (int i = 0; i < SIZE; i++)
        printf("%d %d\n", data[i], out[i]);
}
