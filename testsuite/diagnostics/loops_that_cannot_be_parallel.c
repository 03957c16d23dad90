void shift(int n, double *a, double *b, int *out)
{
    int found = 0, next = 0;
#pragma acc parallel loop copy(a[0 : n])
    for (int i = 1; i < n; i++)
        a[i] = a[i - 1];
#pragma acc parallel loop copy(a[0 : n], b[0 : 2 * n], next)
    for (int i = 0; i < n; i++)
        b[next++] = a[i];
#pragma acc parallel loop copy(a[0 : n])
    for (int i = 0; i < n; i++)
        if (a[i] < 0)
            found = 1;
    *out = found + next;
}
