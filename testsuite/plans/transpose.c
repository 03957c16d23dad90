/* Loads that run across the stores go through a tile of shared memory. */
enum { N = 512 };
double a[6][N][N], b[N][N];

void accepts(int n)
{
#pragma acc parallel loop collapse(2)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            b[i][j] = a[0][j][i];
}

void loads_run_with_stores(void)
{
#pragma acc parallel loop collapse(2)
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            b[i][j] = a[0][i][j];
}

void short_rows(void)
{
#pragma acc parallel loop collapse(2)
    for (int i = 0; i < N; i++)
        for (int j = 0; j < 8; j++)
            b[i][j] = a[0][j][i];
}

void too_many_loads(void)
{
#pragma acc parallel loop collapse(2)
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            b[i][j] = a[0][j][i] + a[1][j][i] + a[2][j][i] + a[3][j][i] + a[4][j][i] + a[5][j][i];
}

void loads_after_storing(double (*m)[N], int half)
{
#pragma acc parallel loop collapse(2)
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) {
            m[i][j] = 0;
            b[i][j] = m[half + j][i];
        }
}

void stores_disagree(void)
{
#pragma acc parallel loop collapse(2)
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) {
            b[i][j] += a[0][j][i];
            a[0][j][i] = 0;
        }
}
