/* no_create of an absent scalar must move nothing; with its address taken, it also gets an implicit copy. */
#include <stdio.h>
int main(void)
{
    int absent, cells[4];
    int *row = cells, *seen[2];
#pragma acc parallel no_create(absent, row[0:4]) copyout(seen)
    {
        seen[0] = &absent;
        seen[1] = &row[2];
    }
    printf("%d\n", seen[0] == &absent);
}
