/* More output in one kernel than CUDA's circular printf buffer holds. */
#include <stdio.h>
int main(void)
{
#pragma acc parallel loop
    for (int i = 0; i < 400000; i++)
        printf("line %d\n", i / 400000);
}
