/* The other half of linkage_and_names.c: it has no directive, so it is compiled as C. */
#include <complex.h>

extern const int limit;
extern int class, tentative[];
int new (int template);
int exported_inline(int x);
struct flexible {
    int count;
    short items[];
};
extern struct flexible filled;

double y1 = 4;

int max(long a, int b)
{
    return (int)(a - b);
}

int without_prototype(int c, double f)
{
    return c + (int)(f * 2);
}

float complex rotated(float complex z, double complex by)
{
    return z * by;
}

long double complex widened(double complex z)
{
    return z;
}

int read_back(void)
{
    return limit + class + tentative[0] + new (1) + exported_inline(2) + filled.items[2];
}
