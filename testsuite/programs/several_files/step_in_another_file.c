/* The time loop, its step and its timer are in three files. -DTICK_EVERY=N reads the clock within the loop.
 */
/* test: sources parts/step.c parts/timer.c */
/* test: report are planned together */
/* test: report time-fusion: up to 8 steps a pass */
/* test: also -DTICK_EVERY=16 */
/* test: also --disable=several-files */
#include "parts/heat.h"

#include <stdio.h>
#include <stdlib.h>

enum { N = 40, CELLS = N * N, STEPS = 48 };

int main(void)
{
    Plate plate = {N, 0.2};
    double *u = malloc(CELLS * sizeof *u), *v = malloc(CELLS * sizeof *v), check = 0;
    for (int c = 0; c < CELLS; c++)
        u[c] = v[c] = c * 37 % 101;
#pragma acc data copy(u[0:CELLS], v[0:CELLS])
    {
        now();
        for (int t = 1; t <= STEPS; t++) {
            step(plate, u, v);
            swap(&u, &v);
#if TICK_EVERY == 1
            now();
#elif defined TICK_EVERY
            if (t % TICK_EVERY == 0)
                now();
#endif
        }
        now();
    }
    for (int c = 0; c < CELLS; c++)
        check += u[c] * (c % 7) + v[c];
    printf("%.6f\n", check);
    free(u);
    free(v);
}
