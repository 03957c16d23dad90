/* A timer and a helper, with no directives. The timer leaves a mark among the runtime's notices. */
#include "heat.h"

#include <stdio.h>
#include <time.h>

double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    fputs("tick\n", stderr);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

void swap(double **a, double **b)
{
    double *spare = *a;
    *a = *b;
    *b = spare;
}
