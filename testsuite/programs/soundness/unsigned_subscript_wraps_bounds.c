/* A 32-bit phase accumulator picks from a 256-entry table that has no clause. */
/* test: fails table points to data that is not present */
#include <stdio.h>
#include <stdlib.h>
static void tone(unsigned n, unsigned step, const float *table, float *out)
{
#pragma acc parallel loop
    for (unsigned i = 0; i < n; i++)
        out[i] = table[(i * step) >> 24];
}
int main(void)
{
    float *table = malloc(256 * sizeof(float)), *out = malloc(100000 * sizeof(float));
    double s = 0;
    for (int i = 0; i < 256; i++)
        table[i] = i;
    tone(100000, 3000000000u, table, out);
    for (int i = 0; i < 100000; i++)
        s += out[i];
    printf("%.0f\n", s);
    free(table);
    free(out);
}
