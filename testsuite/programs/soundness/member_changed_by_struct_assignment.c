/* A struct is assigned whole by name, and read through a pointer in the same region. */
#include <stdio.h>
struct P {
    double c;
    int n;
};
int main(void)
{
    struct P cur = {1, 100}, next = {3, 100}, *p = &cur;
    double y[100];
#pragma acc kernels copy(cur)
    {
        cur = next;
        for (int i = 0; i < 100; i++)
            y[i] = p->c * i;
    }
    printf("%g\n", y[99]);
}
