/* A pointer table is indexed as one array when its rows lie evenly. The form is not matched, so a kernel
 * that lacks it records no reason. */
enum { N = 16 };

void accepts(float **a)
{
#pragma acc parallel loop collapse(2) present(a)
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            a[i][j] = 0;
}

void rows_may_overlap_otherwise(float **a)
{
#pragma acc kernels present(a)
    for (int i = 0; i < N; i++)
        a[i][0]++;
}

void stores_a_pointer(float **a)
{
#pragma acc parallel loop present(a)
    for (int i = 0; i < N; i++)
        a[i] = 0;
}

void uses_the_table_itself(float **a)
{
#pragma acc parallel loop present(a)
    for (int i = 0; i < N; i++)
        (*a)[i] = 0;
}
