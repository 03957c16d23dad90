/* A cleanup function is the only reader of a scalar that a kernels loop assigns. */
#include <stdio.h>
static void show(int *p)
{
    printf("%d\n", *p);
}
int main(void)
{
    int a[100];
    int t __attribute__((cleanup(show))) = -1;
#pragma acc kernels
    for (int i = 0; i < 100; i++) {
        t = i * 2;
        a[i] = t;
    }
    printf("%d\n", a[5]);
}
