/* The pointer may lead into the array, so the array's parameter is not __restrict__. */
/* test: flags --disable=counters,scan */
double a[100];

double *advance(double *p)
{
#pragma acc kernels copy(a)
    for (int i = 0; i < 99; i++) {
        p++;
        *p = a[i] + 2;
    }
    return p;
}
