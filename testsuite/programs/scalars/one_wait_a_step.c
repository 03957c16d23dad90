/* Three reductions a step in another file, one wait, and the loop ends where the serial one does. */
/* test: sources parts/algebra.c
 * test: emulator-only
 * test: environment ACC_TIME=1
 * test: report device-scalars: 'factor' reaches the kernel without a wait
 * test: stderr in 22 waits */
#include <stdio.h>

enum { N = 500 };
double dot(int n, const double *x, const double *y);
void add(int n, double factor, const double *x, double *y);

int main(void)
{
    static double x[N], y[N];
    int steps = 0;
    for (int i = 0; i < N; i++)
        x[i] = 1 + i % 7, y[i] = 3 * x[i];
#pragma acc data copyin(x) copy(y)
    for (double left = 1; left > 1e-6; steps++) {
        add(N, -dot(N, x, y) / dot(N, x, x) / 2, x, y);
        left = dot(N, y, y);
    }
    printf("%d steps, %.9g\n", steps, y[5]);
    return 0;
}
