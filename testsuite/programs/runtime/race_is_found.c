/* The emulator can name a race that its own order of threads would hide. */
/* test: emulator-only */
/* test: environment ACC2CUDA_EMULATED_RACES=1 */
/* test: stderr flags and atomics are no race */
/* test: fails race_is_found.c:25: parallel loop in main: a race */
#include <stdio.h>

int main(void)
{
    enum { N = 1000 };
    int where[N], bins[8] = {0}, seen[8] = {0};
    for (int i = 0; i < N; i++)
        where[i] = i * i % 8;
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        seen[where[i]] = 1;
#pragma acc atomic
        bins[where[i]] += 1;
    }
    fprintf(stderr, "flags and atomics are no race\n");

    /* Marked independent, but not so. */
    for (int b = 0; b < 8; b++)
        bins[b] = b;
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        bins[where[i]] = (bins[where[i]] * 3 + 1) % 1009;
    printf("%d %d\n", bins[1], seen[1]);
}
