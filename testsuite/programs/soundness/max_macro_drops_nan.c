/* The usual MAX(m, x) macro passes a NaN on; the recognised reduction loses it. */
#include <math.h>
#include <stdio.h>
#define MAX(a, b) ((a) > (b) ? (a) : (b))
int main(void)
{
    double change[1000], worst = 0;
    for (int i = 0; i < 1000; i++)
        change[i] = NAN;
#pragma acc kernels
    for (int i = 0; i < 1000; i++)
        worst = MAX(worst, fabs(change[i]));
    printf("converged %d\n", worst < 1e-6);
}
