/* Another file aims a pointer at a member that the kernels take as a value. The program stops, and says why.
 */
/* test: sources parts/aims_at_member.c */
/* test: report the members of 'settings' are read once */
/* test: stderr first call done */
/* test: fails 'sum' points to '*settings', which this region takes as a plain value */
#include "parts/aims_at_member.h"

#include <stdio.h>

void accumulate(const struct Settings *settings, double *sum, double *y)
{
#pragma acc kernels copyout(y[0:N]) present(sum[0:1])
    for (int i = 0; i < N; i++) {
        *sum += 1;
        y[i] = settings->scale;
    }
    fprintf(stderr, "first call done\n");
}
