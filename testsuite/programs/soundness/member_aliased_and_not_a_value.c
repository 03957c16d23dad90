/* The flags that the message of member_aliased_by_another_file.c names give the serial answer. */
/* test: sources parts/aims_at_member.c */
/* test: acc-flags --disable=by-value,members */
/* test: no-report are read once */
#include "parts/aims_at_member.h"

#include <stdio.h>

void accumulate(const struct Settings *settings, double *sum, double *y)
{
#pragma acc kernels copyout(y[0:N]) present(settings[0:1], sum[0:1])
    for (int i = 0; i < N; i++) {
        *sum += 1;
        y[i] = settings->scale;
    }
    printf("%g %g\n", y[0], y[N - 1]);
}
