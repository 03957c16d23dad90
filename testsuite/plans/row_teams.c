/* A group of threads takes each outer iteration, and shares its inner parallel loops. */
enum { N = 512 };
float a[N][N], done[N];

void accepts(void)
{
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
#pragma acc loop
        for (int j = 0; j < N; j++)
            a[i][j] = 0;
        done[i] = 1;
    }
}

void accepts_while_rows_are_few(int n)
{
#pragma acc parallel loop
    for (int i = 0; i < n; i++) {
#pragma acc loop
        for (int j = 0; j < N; j++)
            a[j][i] = 0;
        done[i] = 1;
    }
}

void short_inner_loop(void)
{
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
#pragma acc loop
        for (int j = 0; j < 4; j++)
            a[i][j] = 0;
        done[i] = 1;
    }
}
