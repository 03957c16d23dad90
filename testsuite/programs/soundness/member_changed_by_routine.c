/* A routine changes a member of a declared global struct that the region then reads. */
#include <stdio.h>
struct Clock {
    double now;
} g = {1};
#pragma acc declare copyin(g)
#pragma acc routine seq
static void tick(void)
{
    g.now += 1;
}
int main(void)
{
    double y[100] = {0};
#pragma acc kernels copy(y)
    for (int t = 0; t < 3; t++) {
        tick();
        for (int i = 0; i < 100; i++)
            y[i] += g.now;
    }
    printf("%g\n", y[99]);
}
