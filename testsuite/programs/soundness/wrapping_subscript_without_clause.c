/* Inferred bounds hold only while a subscript does not wrap, so this one needs a clause. */
/* test: fails in points to data that is not present */
#include <stdio.h>

static void shift(unsigned n, unsigned back, const float *in, float *out)
{
#pragma acc parallel loop
    for (unsigned i = 1; i < n; i++)
        out[i] = in[i + back];
}

int main(void)
{
    static float in[100] = {1, 2, 3}, out[100];
    shift(100, -1U, in, out);
    printf("%g\n", out[2]);
}
