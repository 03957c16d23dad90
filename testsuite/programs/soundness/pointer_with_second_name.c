/* A kernels region redirects a pointer through another. The program stops, and says why. */
/* test: stderr first call done */
/* test: fails 'chosen' points to the pointer 'current', and this region changes it by one name */
#include <stdio.h>

enum { N = 100 };
static double a[N], b[N];
static double *current = a;

static void step(double **chosen)
{
#pragma acc kernels copy(a, b)
    {
        for (int i = 0; i < N; i++)
            current[i] += 1;
        *chosen = b;
        for (int i = 0; i < N; i++)
            current[i] *= 2;
    }
    fprintf(stderr, "first call done\n");
}

int main(void)
{
    double *other = a;
    step(&other);
    step(&current);
}
