/* A cleanup function can tell that the region before it has not finished. */
#include <stdio.h>

static void announce(const int *step)
{
    printf("host %d\n", *step);
}

int main(void)
{
    for (int t = 0; t < 3; t++) {
        int step __attribute__((cleanup(announce))) = t;
#pragma acc serial
        printf("device %d\n", t);
    }
}
