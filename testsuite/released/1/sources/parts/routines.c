#include "routines.h"

int gain = 2, linked[N];
static const int primes[] = {2, 3, 5, 7};

static int prime(int i)
{
    static const int order[] = {3, 2, 1, 0};
    return primes[order[i % 4]];
}

int amplified(int i)
{
    return gain * linked[i] + prime(i);
}

void scale_row(int *row, int length)
{
#pragma acc loop vector
    for (int i = 0; i < length; i++)
        row[i] *= gain;
}

int device_only(int i)
{
    return -i;
}
