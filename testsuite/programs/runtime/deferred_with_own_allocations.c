/* Work arrays from acc_malloc come and go without a wait, and each kernel still finds its own. */
/* test: tolerance 0
 * test: environment ACC_TIME=1
 * test: report defer-wait: the regions in this loop are not waited for one by one
 * test: stderr 80 launches, and
 * test: stderr in 3 waits */
#include <stdio.h>
#include <stdlib.h>
#ifdef _OPENACC
#include <openacc.h>
#else
#define acc_malloc malloc
#define acc_free free
#endif

enum { N = 300 };

static void mix(unsigned *x, int n, const unsigned *weights)
{
    unsigned weight = weights[n % 2], *work = acc_malloc(n * sizeof *work);
#pragma acc parallel loop deviceptr(work) present(x[0:n])
    for (int i = 0; i < n; i++)
        work[n - 1 - i] = weight * x[i];
#pragma acc parallel loop deviceptr(work) present(x[0:n])
    for (int i = 0; i < n; i++)
        x[i] += work[i] + 1;
    acc_free(work);
}

int main(void)
{
    static unsigned x[N], weights[] = {3, 5};
    unsigned *all = x;
#pragma acc data copy(x)
    for (int step = 0; step < 40; step++)
        mix(&all[step % 3], N - 3 - step % 5, weights);
    printf("%u %u %u\n", x[0], x[N / 2], x[N - 4]);
    return 0;
}
