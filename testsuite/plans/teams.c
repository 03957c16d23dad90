/* Each gang is a block. This takes what no optimising schedule is offered, and never declines. */
enum { N = 512 };
float a[N][N];

int whole_region(void)
{
    int gangs = 0;
#pragma acc parallel num_gangs(4) reduction(+ : gangs)
    {
        gangs++;
#pragma acc loop gang vector
        for (int i = 0; i < N; i++)
            a[0][i] = 0;
    }
    return gangs;
}

void gangs_may_meet(float *x, const float *y)
{
#pragma acc parallel num_gangs(4) present(x, y)
    {
        float own[2] = {0};
#pragma acc loop gang
        for (int i = 0; i < N; i++)
            x[i] = own[i % 2] += 1;
#pragma acc loop gang
        for (int i = 0; i < N; i++)
            a[0][i] = y[i];
    }
}

#pragma acc routine vector
static void clear(float *row)
{
#pragma acc loop vector
    for (int j = 0; j < N; j++)
        row[j] = 0;
}

void no_parallel_loop(void)
{
#pragma acc parallel num_gangs(1)
    clear(a[0]);
}

void calls_a_vector_routine(void)
{
#pragma acc parallel loop gang
    for (int i = 0; i < N; i++)
        clear(a[i]);
}

void large_local_array(int n)
{
#pragma acc parallel loop gang
    for (int i = 0; i < N; i++) {
        float large[n];
#pragma acc loop vector
        for (int j = 0; j < n; j++)
            large[j] = j;
        a[i][0] = large[i % n];
    }
}

void three_levels(int n)
{
#pragma acc parallel loop gang
    for (int i = 0; i < N; i++) {
        float large[n][n];
#pragma acc loop worker
        for (int j = 0; j < n; j++) {
            large[j][0] = a[i][j];
#pragma acc loop vector
            for (int k = 1; k < n; k++)
                large[j][k] = 0;
        }
    }
}

void reduces_an_array(float *sums)
{
#pragma acc parallel loop reduction(+ : sums[0:4])
    for (int i = 0; i < N; i++)
        sums[i % 4] += a[0][i];
}
