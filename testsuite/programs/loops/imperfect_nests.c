/* Code around inner parallel loops: repeated by each thread where that is harmless, else split off or run
 * once. */
/* test: report distribute: the body of loop k becomes 3 kernels */
/* test: report grid: j along x, i along y */
#include "parts/arrays.h"

enum { N = 23, ROOM = N * N * N };
static int a[ROOM], b[ROOM], top[N];

static long planes(int n)
{
    long sum = 5;
#pragma acc parallel loop reduction(+ : sum)
    for (int k = 0; k < n; k++) {
        const int plane = k * n * n;
        top[k] = a[plane];
#pragma acc loop collapse(2) reduction(+ : sum)
        for (int j = 0; j < n; j++)
            for (int i = 0; i < n; i++) {
                a[plane + j * n + i] += top[k] + i;
                sum += i;
            }
#pragma acc loop collapse(2) reduction(+ : sum)
        for (int j = 1; j < n; j++)
            for (int i = 0; i < n; i++) {
                b[plane + j * n + i] = a[plane + (j - 1) * n + i];
                sum += b[plane + j * n + i];
            }
    }
    return sum;
}

/* The inner loop overwrites the pivot, so a thread must not read it for itself. */
static void pivots(int n, int m)
{
#pragma acc parallel loop
    for (int i = 0; i < n; i++) {
        int pivot = a[i * m];
#pragma acc loop
        for (int j = 0; j < m; j++)
            a[i * m + j] -= pivot + 1;
    }
}

static void scaled_rows(int n, int m)
{
#pragma acc parallel loop
    for (int i = 0; i < n; i++) {
        int scale = top[i];
        if (scale % 2)
#pragma acc loop
            for (int j = 0; j < m; j++)
                b[i * m + j] *= scale;
    }
}

int main(void)
{
    FILL(a, ROOM, 1);
    printf("%ld\n", planes(N));
    pivots(N, N * N);
    scaled_rows(N, N * N);
    SHOW("a", a, ROOM);
    SHOW("b", b, ROOM);
    return 0;
}
