/* The maximum of 18 neighbours, written with nested calls of an inline function. */
#include <stdio.h>
static inline double mx(double x, double y)
{
    return x > y ? x : y;
}
int main(void)
{
    double a[100], b[120];
    for (int i = 0; i < 120; i++)
        b[i] = i * 37 % 101;
#pragma acc parallel loop
    for (int i = 0; i < 100; i++)
        a[i] = mx(
            mx(mx(mx(mx(mx(mx(mx(mx(mx(mx(mx(mx(mx(mx(mx(mx(b[i], b[i + 1]), b[i + 2]), b[i + 3]), b[i + 4]),
                                                b[i + 5]),
                                             b[i + 6]),
                                          b[i + 7]),
                                       b[i + 8]),
                                    b[i + 9]),
                                 b[i + 10]),
                              b[i + 11]),
                           b[i + 12]),
                        b[i + 13]),
                     b[i + 14]),
                  b[i + 15]),
               b[i + 16]),
            b[i + 17]);
    printf("%g\n", a[50]);
}
