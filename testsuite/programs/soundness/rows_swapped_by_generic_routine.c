/* Two rows of a pointer table are exchanged on the device by a qsort-style byte swap. */
#include <stdio.h>
#include <stdlib.h>
#pragma acc routine seq
static void swap(void *x, void *y, size_t n)
{
    unsigned char *p = x, *q = y;
    while (n--) {
        unsigned char c = *p;
        *p++ = *q;
        *q++ = c;
    }
}
int main(void)
{
    int n = 64;
    double **t = malloc(n * sizeof *t), *d = malloc(n * n * sizeof *d), y[64];
    for (int i = 0; i < n; i++) {
        t[i] = d + i * n;
        for (int j = 0; j < n; j++)
            t[i][j] = i * 100 + j;
    }
#pragma acc data copyin(t[0:n][0:n])
    {
#pragma acc serial
        swap(&t[1], &t[2], sizeof t[1]);
#pragma acc parallel loop
        for (int i = 0; i < n; i++)
            y[i] = t[i][3];
    }
    printf("%g\n", y[1]);
    free(d);
    free(t);
}
