/* A volatile local keeps the value that a region gave it, though only a longjmp leads to its reader. */
#include <setjmp.h>
#include <stdio.h>

static jmp_buf back;
static int doubled[8];

static void leave(void)
{
    longjmp(back, 1);
}

int main(void)
{
    volatile int last = 0;
    if (setjmp(back)) {
        printf("%d %d\n", last, doubled[7]);
        return 0;
    }
#pragma acc kernels
    for (int i = 0; i < 8; i++) {
        last = 2 * i;
        doubled[i] = last;
    }
    leave();
    return 1;
}
