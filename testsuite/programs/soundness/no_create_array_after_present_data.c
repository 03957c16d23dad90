/* An absent no_create array that starts where present data ends is given a device address, past that data's
 * end. */
#include <stdio.h>
static int store[8];
int main(void)
{
    int *front = store, *back = store + 4, *seen[1];
#pragma acc data copy(front[0:4])
#pragma acc parallel no_create(back[0:4]) copyout(seen)
    {
        seen[0] = &back[1];
    }
    printf("%d\n", seen[0] == &back[1]);
}
