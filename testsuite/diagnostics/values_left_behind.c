int host_reads_result(int n, int *line)
{
    int last = 0;
#pragma mint copy(line, toDevice, n)
#pragma mint parallel
    {
        int first = line[0]; /* no loop has changed it yet */
#pragma mint for
        for (int i = 0; i < n; i++)
            line[i] += first;
        int *tail = &line[1]; /* nothing is read */
#pragma mint for
        for (int i = 1; i < n; i++)
            tail[i - 1] += i;
        last = line[n - 1];
    }
#pragma mint copy(line, fromDevice, n)
    return last;
}

void no_copy_between(int n, int *line)
{
#pragma mint copy(line, toDevice, n)
#pragma mint parallel
    {
#pragma mint for
        for (int i = 0; i < n; i++)
            line[i] += i;
    }
#pragma mint parallel
    {
#pragma mint for
        for (int i = 0; i < n; i++)
            line[i] *= 2;
    }
#pragma mint copy(line, fromDevice, n)
}

void declared_with_one_element(int n, int many[1], int sum[1], int count[1])
{
#pragma acc serial
    for (int i = 0; i < n; i++)
        if (i % 2) {
            *sum += many[i];
            count[0]++;
        }
}
