/* A Jacobi sweep with a copy back finds its source point by comparing addresses. */
#include <math.h>
#include <stdio.h>
static double A[80][80], B[80][80];
int main(void)
{
    double *source = &A[9][9], peak = 0;
#pragma acc data copy(A, B)
    for (int t = 0; t < 20; t++) {
#pragma acc parallel loop collapse(2) reduction(max:peak)
        for (int i = 1; i < 79; i++)
            for (int j = 1; j < 79; j++) {
                B[i][j] =
                    0.25 * (A[i - 1][j] + A[i + 1][j] + A[i][j - 1] + A[i][j + 1]) + (&A[i][j] == source);
                peak = fmax(peak, B[i][j]);
            }
#pragma acc parallel loop collapse(2)
        for (int i = 1; i < 79; i++)
            for (int j = 1; j < 79; j++)
                A[i][j] = B[i][j];
    }
    printf("%.6f %.6f\n", A[9][9], peak);
}
