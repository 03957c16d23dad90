void f(int n, double *a, double *b, double *c, double *d, double *e)
{
#pragma acc data copyin(a[0 : n]) copyout(b[0 : n], c[0 : n], d[0 : n], e[1 : n - 1])
    {
#pragma acc parallel loop
        for (int i = 1; i < n; i++) {
            b[i] = a[i];
            c[i - 1] *= 2;
            d[i - 1] = a[i];
            e[i] = d[i - 1];
        }
#pragma acc parallel loop copyout(a[0 : n])
        for (int i = 0; i < n; i++)
            a[i]++;
    }
}
