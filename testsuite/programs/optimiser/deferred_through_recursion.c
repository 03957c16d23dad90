/* Waits are put off through a function that calls itself, unless it could tell at every call. */
/* test: tolerance 0
 * test: report deferred_through_recursion.c:40: defer-wait
 * test: no-report deferred_through_recursion.c:42: defer-wait */
#include <stdio.h>

enum { N = 64 };
static unsigned a[N];

static void halve(int count)
{
#pragma acc parallel loop present(a)
    for (int i = 0; i < count; i++)
        a[i] = 3 * a[i] + count;
    if (count > 1)
        halve(count / 2);
    else
        puts("at the bottom");
}

static void halve_aloud(int count)
{
    printf("%d\n", count);
#pragma acc parallel loop present(a)
    for (int i = 0; i < count; i++)
        a[i] = 5 * a[i] + count;
    if (count > 1)
        halve_aloud(count / 2);
}

static void show(void)
{
    for (int i = 0; i < N; i++)
        printf("%u\n", a[i]);
}

int main(void)
{
#pragma acc enter data copyin(a)
    for (int t = 0; t < 3; t++)
        halve(N);
    for (int t = 0; t < 3; t++)
        halve_aloud(N);
#pragma acc exit data copyout(a)
    show();
    return 0;
}
