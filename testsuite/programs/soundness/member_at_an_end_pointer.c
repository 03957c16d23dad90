/* A member that a kernel reaches by its address may start where another clause's end pointer points. */
#include <stdio.h>

static struct {
    int stack[4];
    int count[1];
} both;

int main(void)
{
    int *top = both.stack + 4;
    both.count[0] = 3;
#pragma acc data copy(both.count)
#pragma acc serial copy(top[-4:4])
    for (int i = 0; i < 4; i++)
        top[i - 4] = both.count[0]++;
    printf("%d %d %d\n", top[-4], top[-1], both.count[0]);
}
