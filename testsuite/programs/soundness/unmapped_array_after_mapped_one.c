/* An input with no clause, guarded by an unsigned range check, starts where the output ends. */
/* test: fails in points to data that is not present */
#include <stdio.h>
static void blur(int n, const float *in, float *out)
{
#pragma acc parallel loop
    for (int i = 0; i < n; i++) {
        float s = 0;
        for (int k = -1; k <= 1; k++)
            if ((unsigned)(i + k) < (unsigned)n)
                s += in[i + k];
        out[i] = s;
    }
}
int main(void)
{
    static float pool[200];
    for (int i = 0; i < 100; i++)
        pool[100 + i] = i;
    blur(100, pool + 100, pool);
    printf("%g %g %g\n", pool[0], pool[1], pool[99]);
}
