/* A fused stencil skips the columns before a size_t mark, which is SIZE_MAX for "skip all". */
#include <stdio.h>
static double A[80][80], B[80][80];
int main(void)
{
    double(*u)[80] = A, (*v)[80] = B;
    size_t first = (size_t)-1;
    A[40][40] = 1e6;
#pragma acc data copy(A, B)
    for (int t = 0; t < 20; t++) {
#pragma acc parallel loop collapse(2)
        for (size_t i = 1; i < 79; i++)
            for (size_t j = 1; j < 79; j++)
                if (j >= first)
                    v[i][j] = 0.25 * (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1]);
        double(*keep)[80] = u;
        u = v;
        v = keep;
    }
    printf("%.0f\n", A[40][40]);
}
