/* A routine with a small variable-length work array. CUDA's device heap is 8 MiB unless raised. */
/* test: arguments 40000 */
#include <stdio.h>
#include <stdlib.h>
#pragma acc routine seq
static double column(int m, int i)
{
    double w[m];
    for (int k = 0; k < m; k++)
        w[k] = (i + k) % 7;
    for (int r = 0; r < 20; r++)
        for (int k = 1; k < m; k++)
            w[k] = (int)(w[k] + w[k - 1]) % 11;
    return w[m - 1];
}
int main(int argc, char **argv)
{
    int n = argc > 1 ? atoi(argv[1]) : 400000, m = 63 + argc;
    double sum = 0;
#pragma acc parallel loop reduction(+:sum)
    for (int i = 0; i < n; i++)
        sum += column(m, i);
    printf("%.1f\n", sum);
}
