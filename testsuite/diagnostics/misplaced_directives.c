float table[8], *heap;
#pragma acc declare copy(table)
#pragma acc declare create(heap[0:8])

void nested(int n, float *a)
{
#pragma acc parallel
    {
#pragma acc update self(a[0:n])
#pragma acc parallel loop
        for (int i = 0; i < n; i++)
            a[i] = 0;
    }
}
