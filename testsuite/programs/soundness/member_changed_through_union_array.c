/* A vector union is scaled through its array view, then read by member. */
#include <stdio.h>
union V {
    double v[3];
    struct {
        double x, y, z;
    } c;
};
int main(void)
{
    union V u = {{1, 2, 3}};
    double *v = u.v, y[100];
#pragma acc kernels copy(u)
    {
        for (int k = 0; k < 3; k++)
            v[k] *= 10;
        for (int i = 0; i < 100; i++)
            y[i] = u.c.y * i;
    }
    printf("%g %g\n", y[99], u.c.y);
}
