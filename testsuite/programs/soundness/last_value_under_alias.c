/* The last value of a scalar is read only under the name that an attribute gives it. */
#include <stdio.h>

enum { N = 100 };
static int a[N];
int last;
extern int latest __attribute__((alias("last")));

int main(void)
{
#pragma acc kernels
    for (last = 0; last < N; last++)
        a[last] = last;
    printf("%d %d\n", *(volatile int *)&latest, a[N - 1]);
}
