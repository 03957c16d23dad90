/* A long loop on one thread draws a warning, unless the user asked for it. The report says why it is no scan. */
/* test: flags --report */
void warned(int n, int *a)
{
#pragma acc kernels present(a)
    {
        for (int i = 1; i < n; i++)
            a[i] = a[i - 1] / 2 + 1;
        for (int t = 0; t < 100; t++)
            for (int i = 0; i < 20; i++)
                a[a[i]] = t;
        while (a[0] < n)
            a[0] += a[1];
    }
}

void not_warned(int n, int *a)
{
#pragma acc kernels present(a)
    {
        for (int i = 1; i < 1000; i++)
            a[a[i]] = i;
#pragma acc loop seq
        for (int i = 1; i < n; i++)
            for (int j = 1; j < n; j++)
                a[a[i]] += j;
    }
#pragma acc serial present(a)
    for (int i = 1; i < n; i++)
        a[i] += a[i - 1];
}

void reasons(int n, int *a, int *b, float *x)
{
    int s = 0;
    float f = 1;
#pragma acc kernels present(a, b, x)
    {
        for (int i = 0; i < 10; i++)
            a[i] = s += a[i];
        for (int i = 0; i < b[0]; i++)
            a[i] = s += a[i];
        for (int i = 0; i < 900; i++)
            a[i] = a[i] ? s++ : 0;
        for (int i = 0; i < 900; i++)
            x[i] = f *= x[i];
        for (int i = 0; i < 900; i++)
            a[i] = (f += x[i]) > 1;
#pragma acc loop seq
        for (int i = 0; i < n; i++)
            x[i] = f += x[i];
        for (int i = 0; i < 900; i++) {
            a[s] = i;
            s += b[i];
        }
    }
}
