/* Loads of pointers are not among a sweep's listed accesses, so such steps must not be blocked. */
/* test: needs multicore */
#include <stdio.h>

enum { N = 1024, STEPS = 16 };
static char pool[N], *even[N][N], *odd[N][N];

int main(void)
{
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            even[i][j] = odd[i][j] = &pool[i];
    for (int step = 0; step < STEPS; step++) {
#pragma acc parallel loop
        for (int i = 0; i < N - 1; i++)
            for (int j = 0; j < N; j++)
                odd[i][j] = even[i + 1][j];
#pragma acc parallel loop
        for (int i = 0; i < N - 1; i++)
            for (int j = 0; j < N; j++)
                even[i][j] = odd[i + 1][j];
    }
    long total = 0;
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            total += even[i][j] - pool;
    printf("%ld\n", total);
}
