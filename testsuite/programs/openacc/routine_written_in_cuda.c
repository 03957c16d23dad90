/* Routines that are bound to device functions of a CUDA file, with and without a host version. */
/* test: self-checking */
/* test: needs cuda */
/* test: sources parts/bit_counts.cu */
#include "parts/expect.h"

enum { N = 1000 };

#pragma acc routine seq nohost bind("count_ones")
int count_ones(unsigned value);

#pragma acc routine seq bind("leading_zeros_on_device")
static int leading_zeros(unsigned value)
{
    return __builtin_clz(value);
}

int main(void)
{
    int counts[N], wrong = 0;
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        counts[i] = 100 * count_ones(i) + leading_zeros(i + 1);
    for (int i = 0; i < N; i++)
        wrong += counts[i] != 100 * __builtin_popcount(i) + leading_zeros(i + 1);
    EXPECT(wrong == 0);
    return failures != 0;
}
