/* The copy between two steps is not left out when it also watches for a blow-up. */
/* test: environment ACC2CUDA_FUSION=always
 * test: fails b[y][x] < 1000
 * test: no-report copy-back */
#include <assert.h>
#include <stdio.h>

enum { N = 100 };
static double a[N][N], b[N][N];

int main(void)
{
    a[50][50] = 1;
#pragma acc data copy(a, b)
    for (int t = 0; t < 20; t++) {
#pragma acc parallel loop collapse(2)
        for (int y = 1; y < N - 1; y++)
            for (int x = 1; x < N - 1; x++)
                b[y][x] =
                    a[y][x] + 0.9 * (a[y - 1][x] + a[y + 1][x] + a[y][x - 1] + a[y][x + 1] - 4 * a[y][x]);
#pragma acc parallel loop collapse(2)
        for (int y = 1; y < N - 1; y++)
            for (int x = 1; x < N - 1; x++) {
                assert(b[y][x] < 1000);
                a[y][x] = b[y][x];
            }
    }
    printf("%g\n", a[50][50]);
}
