/* A loop stays counted when its body only reads its bound or index through a pointer, as code does that was
 * translated from Fortran. Narrow variables beside each other keep their own values under atomics. */
/* test: no-report runs serially */
/* test: report its body changes 'left' */
/* test: also -O0 */
#include <stdio.h>

enum { N = 300 };
static unsigned char low, high;
#pragma acc declare create(low, high)

#pragma acc routine seq
static double share(const int *i, const int *n)
{
    return (double)*i / *n;
}

#pragma acc routine seq
static void shorten(int *n)
{
    *n -= 1;
}

int main(void)
{
    static double y[N];
    int n = N, left = N;
#pragma acc update device(low, high)
#pragma acc parallel loop
    for (int i = 0; i < n; i++) {
        y[i] = share(&i, &n);
#pragma acc atomic
        low += 1;
#pragma acc atomic
        high += 3;
    }
#pragma acc kernels
    for (int i = 0; i < left; i++) {
        y[i] += 1;
        shorten(&left);
    }
#pragma acc update self(low, high)
    printf("%g %g %g %d %d %d\n", y[1], y[N / 2 - 1], y[N / 2], left, low, high);
}
