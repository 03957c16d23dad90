/* OpenMP's threads have a rounding mode of their own, and a child of `fork` has none of them. */
/* test: needs multicore
 * test: flags -frounding-math
 * test: environment ACC_NOTIFY=1
 * test: stderr a loop on 3 cores */
#define _DEFAULT_SOURCE
#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { N = 600, PATIENCE_IN_SECONDS = 60 };

static long sum_of_rounded(void)
{
    long sum = 0;
#pragma acc parallel loop reduction(+ : sum)
    for (int i = 0; i < N; i++)
        sum += lrint(i + 0.25);
    return sum;
}

int main(void)
{
    long nearest = sum_of_rounded();
    fesetround(FE_UPWARD);
    long upward = sum_of_rounded();
    fesetround(FE_TONEAREST);
    if (fork() == 0) {
        alarm(PATIENCE_IN_SECONDS);
        _exit(sum_of_rounded() != nearest);
    }
    int status = -1;
    wait(&status);
    printf("%ld %ld %d\n", nearest, upward, status);
    return 0;
}
