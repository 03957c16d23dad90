/* Regions for loops to call, on arrays that are large enough to be kept. */
#include <stdio.h>
#include <stdlib.h>

enum { N = 2000, STEPS = 6 };

static inline double *filled(int n, double value)
{
    double *a = malloc(n * sizeof *a);
    for (int i = 0; i < n; i++)
        a[i] = value;
    return a;
}

static inline void increment(double *a)
{
#pragma acc parallel loop copy(a[0:N])
    for (int i = 0; i < N; i++)
        a[i] += 1;
}

static inline void add(double *a, double *b)
{
#pragma acc parallel loop copy(a[0:N]) copyin(b[0:N])
    for (int i = 0; i < N; i++)
        a[i] += b[i];
}

static inline void expect(const char *what, double value, double right)
{
    if (value != right) {
        fprintf(stderr, "%s: %g, not %g\n", what, value, right);
        exit(1);
    }
}
