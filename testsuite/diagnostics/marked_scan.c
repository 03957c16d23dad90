/* The warning for a loop that is wrongly marked independent says how it runs. */
void marked(int n, int *a, int *b)
{
    int k = 0;
#pragma acc parallel loop present(a, b)
    for (int i = 0; i < n; i++)
        if (a[i] > 0)
            b[k++] = i;
#pragma acc parallel loop present(a)
    for (int i = 1; i < n; i++)
        a[i] += a[i - 1];
#pragma acc parallel loop present(a)
    for (int i = 1; i < n; i++)
        a[i] += a[i - 1] / 2;
}
