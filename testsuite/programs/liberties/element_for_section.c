/* a[n] in a data clause is a[0:n] where it cannot be the one element.
 * test: also --disable=all
 * test: report 'out[n]' is a single element, which cannot be meant
 * test: report 'work[size]' is a single element, which cannot be meant
 * test: report 'out[k]' is a single element, and not one that */
#include <stdio.h>
#include <stdlib.h>

static int through(int *work, int place, int value)
{
    work[place] = value;
    return 2 * work[place];
}

int main(void)
{
    int n = 1000, size = n, k = 7, same = k;
    int *in = malloc(n * sizeof *in), *out = malloc(n * sizeof *out), *work = malloc(size * sizeof *work);
    for (int i = 0; i < n; i++)
        in[i] = i * 7 % n;
#pragma acc parallel loop copyin(in[n]) copyout(out[n])
    for (int i = 0; i < n; i++)
        out[i] = in[i] + 1;
#pragma acc data create(work[size])
#pragma acc parallel loop copyin(in[0 : n]) copy(out[0 : n])
    for (int i = 0; i < n; i++)
        out[i] += through(work, in[i], i);
#pragma acc exit data delete (work[ : size])

#pragma acc serial copyout(out[k])
    out[same] = -1;
    long sum = 0;
    for (int i = 0; i < n; i++)
        sum += (long)out[i] * i;
    printf("%ld\n", sum);
    free(in), free(out), free(work);
}
