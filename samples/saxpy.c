/* y = a*x + y with one directive. The compiler works out which elements to copy, and checks at launch that x
 * and y do not overlap; when they do, the loop still gives what C gives. */
#include <stdio.h>

enum { N = 100000 };

static void saxpy(int n, float a, float *x, float *y)
{
#pragma acc kernels
    for (int i = 0; i < n; ++i)
        y[i] = a * x[i] + y[i];
}

int main(void)
{
    static float x[N], y[N];
    int wrong = 0;
    for (int i = 0; i < N; i++) {
        x[i] = (float)i;
        y[i] = 1;
    }
    saxpy(N, 2, x, y);
    for (int i = 0; i < N; i++)
        wrong += y[i] != (float)(2 * i + 1);

    /* Each element now feeds the next: the running sums of the odd numbers are the squares. */
    saxpy(999, 1, y, y + 1);
    for (int i = 0; i < 1000; i++)
        wrong += y[i] != (float)((i + 1) * (i + 1));

    printf("saxpy: %d wrong\n", wrong);
    return wrong != 0;
}
