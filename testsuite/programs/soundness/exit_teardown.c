/* Clean-up in an atexit handler registered before the first region, and in a destructor. */
#include <stdio.h>
#include <stdlib.h>
static double a[1000], b[1000];
static void finish(void)
{
#pragma acc exit data copyout(a)
    printf("atexit %.1f\n", a[999]);
}
__attribute__((destructor)) static void last(void)
{
#pragma acc exit data copyout(b)
    printf("destructor %.1f\n", b[999]);
}
int main(void)
{
    atexit(finish);
#pragma acc enter data create(a, b)
#pragma acc parallel loop present(a, b)
    for (int i = 0; i < 1000; i++)
        a[i] = i, b[i] = 2 * i;
    puts("main");
}
