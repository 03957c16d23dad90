/* A global's assembler label must not be taken for a register. */
#include <stdio.h>

double dx = 0.5, ax[3];
int flags = 2, sp, r8, memory;
_Thread_local int cc = 4;

int main(void)
{
#pragma acc parallel loop
    for (int i = 0; i < 3; i++)
        ax[i] = dx * i + flags;
    sp = r8 + memory + cc;
    printf("%g %d\n", ax[2], sp);
    return 0;
}
