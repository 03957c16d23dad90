/* Large fixed work arrays: in a loop body, private, and in a routine. CUDA reserves a kernel's frame for
 * every resident thread, and allows 512 KiB. */
#include <stdio.h>
#ifndef M
#define M 70000
#endif
#pragma acc routine seq
static double in_routine(int i, int m)
{
    double w[M];
    for (int k = 0; k < m; k++)
        w[k] = (i + k) % 7;
    return w[(i * 13) % m];
}
int main(int argc, char **argv)
{
    int m = M - argc;
    double sum = 0, p[M];
#pragma acc parallel loop reduction(+:sum)
    for (int i = 0; i < 64; i++) {
        double w[M];
        w[0] = i;
        for (int k = 1; k < m; k++)
            w[k] = (int)(w[k - 1] + k) % 7;
        sum += w[(i * 13) % m];
    }
    printf("body %.1f\n", sum), fflush(stdout);
#pragma acc parallel loop gang vector private(p) reduction(+:sum)
    for (int i = 0; i < 64; i++) {
        p[0] = i;
        for (int k = 1; k < m; k++)
            p[k] = (int)(p[k - 1] + k) % 7;
        sum += p[(i * 13) % m];
    }
    printf("private %.1f\n", sum), fflush(stdout);
#pragma acc parallel loop reduction(+:sum)
    for (int i = 0; i < 64; i++)
        sum += in_routine(i, m);
    printf("routine %.1f\n", sum);
}
