/* 'update self(p) if_present' on absent data that starts where present data ends overwrites that other data.
 */
#include <stdio.h>
static int store[8] = {1, 2, 3, 4, 5, 6, 7, 8};
int main(void)
{
    int *front = store, *back = store + 4;
#pragma acc data copyin(front[0:4])
    {
        front[0] = 9;
#pragma acc update self(back) if_present
    }
    printf("%d %d\n", front[0], back[0]);
}
