/* A share of an array holds neither the values nor the neighbours of its section. */
/* test: report 'bins[4:8]' is used other than to update it */
#include <stdio.h>

enum { N = 600 };

int main(void)
{
    int bins[16] = {7};
#pragma acc parallel loop copy(bins) reduction(+ : bins[4 : 8])
    for (int i = 0; i < N; i++)
        bins[4 + i % 8] += bins[0];
#pragma acc parallel loop copy(bins) reduction(+ : bins[4 : 8])
    for (int i = 0; i < N; i++)
        if (i % 9 < bins[0])
            bins[4 + i % 8]++;
    for (int k = 0; k < 16; k++)
        printf("%d\n", bins[k]);
    return 0;
}
