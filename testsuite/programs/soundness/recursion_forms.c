/* Recursion through several routines and through another file, and with arrays in each frame. */
/* test: sources parts/other_half.c */
/* test: report 'odd_steps' is recursive */
/* test: report 'even_steps' is recursive */
/* test: no-report 'mix' is recursive */
#include <stdio.h>

#pragma acc routine seq
long other_half(int depth, long seed);

#pragma acc routine seq
static long mix(long a, long b)
{
    return (a * 31 + b) % 1000003;
}

#pragma acc routine seq
long this_half(int depth, long seed)
{
    return depth ? mix(other_half(depth - 1, seed + 1), seed) : seed;
}

#pragma acc routine seq
static long odd_steps(int depth, long seed);

#pragma acc routine seq
static long even_steps(int depth, long seed)
{
    return depth ? mix(odd_steps(depth - 1, seed + 2), seed) : 1;
}

static long odd_steps(int depth, long seed)
{
    return depth ? mix(seed, even_steps(depth - 1, seed + 3)) : 2;
}

#pragma acc routine seq
static long with_arrays(int depth, long seed)
{
    if (depth == 0)
        goto done;
    long fixed[1000] = {[1] = 5};
    fixed[depth] = seed;
    {
        long varying[depth];
        varying[depth / 2] = seed + 1;
        seed = mix(with_arrays(depth - 1, seed + depth), fixed[depth] + fixed[1] + varying[depth / 2]);
    }
done:
    return seed;
}

int main(void)
{
    long across = 0, mutual = 0, arrays = 0;
#pragma acc parallel loop reduction(+ : across, mutual, arrays)
    for (int i = 0; i < 200; i++) {
        across += this_half(i + 100, i);
        mutual += even_steps(i + 100, i);
        arrays += with_arrays(i / 2, i);
    }
    printf("%ld %ld %ld\n", across, mutual, arrays);
}
