/* Prints the sum of scale(i) + OFFSET, and where it was computed. */
#include "include/scale.h"

#include <stdio.h>

const char *place(void);

int main(void)
{
    int sum = 0;
#pragma acc parallel loop reduction(+:sum)
    for (int i = 0; i < 100; i++)
        sum += scale(i) + OFFSET;
    printf("%d on the %s\n", sum, place());
    return 0;
}
