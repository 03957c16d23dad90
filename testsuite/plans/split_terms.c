/* A sum of two products is two matrix products. */
enum { N = 512 };
double a[N][N], b[N][N], c[N][N];

void accepts_over_a_triangle(int first)
{
#pragma acc kernels
    for (int i = first; i < N; i++)
        for (int j = 0; j < i; j++)
            for (int k = 0; k < N; k++)
                c[i][j] += a[i][k] * b[j][k] + b[i][k] * a[j][k];
}

void work_after_the_sum(void)
{
#pragma acc kernels
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) {
            for (int k = 0; k < N; k++)
                c[i][j] += a[i][k] * b[j][k] + b[i][k] * a[j][k];
            c[i][j] *= 2;
        }
}

void one_term_is_no_product(void)
{
#pragma acc kernels
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            for (int k = 0; k < N; k++)
                c[i][j] += a[i][k] * b[j][k] + a[j][k];
}
