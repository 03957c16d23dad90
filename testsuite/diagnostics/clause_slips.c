void element_for_section(int n, int k, float *a, float *b, float *c, float *d)
{
#pragma acc data create(a[n])
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
        a[i] = 1;

#pragma acc serial copy(a[k], b[k], c[0], d[k], d[k + 1])
    b[k] = *c + d[1 + k] + a[n];
}

void stale_scalar(int n, float *a)
{
    float step = 0, fetched = 0;
#pragma acc enter data copyin(step, fetched)
#pragma acc serial present(step, fetched)
    step = fetched = 2;
#pragma acc update self(fetched)
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
        a[i] *= step + fetched;

#pragma acc parallel loop present(step)
    for (int i = 0; i < n; i++)
        a[i] *= step;
#pragma acc parallel loop firstprivate(step)
    for (int i = 0; i < n; i++)
        a[i] *= step;
#pragma acc data present(step)
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
        a[i] *= step;
#pragma acc kernels
    a[0] = step;
}
