/* A chunk's size times a gang's number must not overflow. */
#include <limits.h>
#include <stdio.h>

enum { N = 600 };

int main(int argc, char **argv)
{
    (void)argv;
    static int sums[N];
    long chunk = LONG_MAX / argc;
#pragma acc parallel num_gangs(5) copy(sums)
    {
        int own[N];
#pragma acc loop gang(static : chunk)
        for (int i = 0; i < N; i++)
            own[i] = i + 1;
#pragma acc loop gang(static : chunk)
        for (int i = 0; i < N; i++)
            sums[i] += own[i];
    }
    printf("%d %d %d\n", sums[0], sums[N / 2], sums[N - 1]);
    return chunk < 0;
}
