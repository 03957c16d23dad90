/* Nests that resemble a matrix product but must not be run as one. */
/* test: no-report contraction: */
/* test: tolerance 0 */
#include <stdio.h>

enum { N = 70 };

static long a[N][N];
static int x[N][N], y[N][N], z[N][N];
static double half[N][N];

int main(void)
{
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) {
            x[i][j] = (i * 7 + j * 3) % 5 - 2;
            y[i][j] = (i + j * j) % 3;
            half[i][j] = (i + j) % 4 / 2.0;
        }
#pragma acc kernels
    {
        /* The sum's length depends on the row. */
        for (int i = 0; i < N; i++)
            for (int j = 0; j < N; j++)
                for (int k = 0; k <= i; k++)
                    z[i][j] += x[i][k] * y[k][j];
        /* Some terms are left out. */
        for (int i = 0; i < N; i++)
            for (int j = 0; j < N; j++)
                for (int k = 0; k < N; k++)
                    if (k != j)
                        z[i][j] += x[i][k] * y[k][j];
        /* Every step truncates. */
        for (int i = 0; i < N; i++)
            for (int j = 0; j < N; j++)
                for (int k = 0; k < N; k++)
                    z[i][j] += half[i][k] * half[k][j];
        /* A third factor depends on the term. */
        for (int i = 0; i < N; i++)
            for (int j = 0; j < N; j++)
                for (int k = 0; k < N; k++)
                    z[i][j] += k * x[i][k] * y[k][j];
        /* The total scales its own terms. */
        for (int i = 0; i < N; i++)
            for (int j = 0; j < N; j++) {
                unsigned sum = 1;
                for (int k = 0; k < N; k++)
                    sum += sum * x[i][k] * y[k][j];
                a[i][j] = sum;
            }
        /* The result is a factor. */
        for (int i = 0; i < N; i++)
            for (int j = 0; j < N; j++) {
                int sum = 0;
                for (int k = 0; k < N; k++)
                    sum += x[i][k] * y[k][j];
                x[i][j] = sum % 3;
            }
    }
    unsigned long hash = 0;
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            hash = hash * 31 + (unsigned long)(a[i][j] + 3L * x[i][j] + 5L * z[i][j]);
    printf("%lu\n", hash);
    return 0;
}
