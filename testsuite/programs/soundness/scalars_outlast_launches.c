/* A scalar that kernels reach by address must last through all the launches of one loop. */
/* test: report behind a check at launch */
/* test: report distribute: the body of loop k becomes 2 kernels */
#include <stdio.h>

enum { N = 40 };
static double a[N][N][N], b[N][N][N];

static void bound_behind_a_test_on_the_device(double *out, const double *in)
{
    int count = N - 1;
#pragma acc data copy(out[0:N]) copyin(in[0:N])
    for (int round = 0; round < 2; round++) {
#pragma acc kernels
        for (int i = 1; i < *(&count + 0); i++)
            out[i] += in[i - 1] + 1;
    }
    printf("%g %g\n", out[N - 2], out[N - 1]);
}

static void flag_raised_after_a_sum(void)
{
    int found = 0;
    double total = 1;
#pragma acc kernels loop independent reduction(+:total)
    for (int k = 0; k < N; k++) {
#pragma acc loop independent collapse(2)
        for (int j = 0; j < N; j++)
            for (int i = 0; i < N; i++)
                total += a[k][j][i] = i + j;
#pragma acc loop independent collapse(2)
        for (int j = 0; j < N; j++)
            for (int i = 0; i < N; i++) {
                total += b[k][j][i] = k;
                if (i + j + k == 100)
                    found = 1;
            }
    }
    printf("%d %g\n", found, total);
}

int main(void)
{
    bound_behind_a_test_on_the_device(a[0][0], b[0][0]);
    flag_raised_after_a_sum();
}
