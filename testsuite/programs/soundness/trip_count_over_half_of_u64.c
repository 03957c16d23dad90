/* A loop steps through more than half of the 64-bit key space. */
#include <stdint.h>
#include <stdio.h>
int main(void)
{
    long n = 0;
    uint64_t step = 1ull << 54, top = 0xF000000000000000ull;
#pragma acc parallel loop reduction(+:n)
    for (uint64_t h = 0; h < top; h += step)
        n += (h >> 54) & 3;
    printf("%ld\n", n);
}
