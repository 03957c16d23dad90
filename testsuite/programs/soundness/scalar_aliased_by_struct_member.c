/* A scalar is changed through a pointer in a struct, then read by name in the same loop nest. */
#include <stdio.h>
int main(void)
{
    double level = 1, y[100];
    struct {
        double *target;
    } knob = {&level};
#pragma acc data copy(level) copyin(knob, knob.target[0:1])
#pragma acc kernels
    for (int i = 0; i < 100; i++) {
        *knob.target += 1;
        y[i] = level;
    }
    printf("%g %g\n", y[99], level);
}
