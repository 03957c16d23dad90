/* Recursion in a routine. CUDA's stack is 1 KiB a thread when ptxas cannot size it. */
/* test: report 'walk' is recursive */
#include <stdio.h>
#pragma acc routine seq
static long walk(int depth, int seed)
{
    int path[8];
    for (int k = 0; k < 8; k++)
        path[k] = seed * 31 % 1009 + k;
    if (depth == 0)
        return path[seed % 8];
    long below = walk(depth - 1, path[seed % 8]);
    return (below * 3 + path[below % 8]) % 1000003;
}
int main(void)
{
    for (int depth = 4; depth <= 256; depth *= 2) {
        long sum = 0;
#pragma acc parallel loop reduction(+:sum)
        for (int i = 0; i < 1000; i++)
            sum += walk(depth, i);
        printf("depth %d: %ld\n", depth, sum);
        fflush(stdout);
    }
}
