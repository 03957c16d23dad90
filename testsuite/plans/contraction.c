/* Matrix products, and nests that nearly are. */
enum { N = 512 };
double a[N][N], b[N][N], c[N][N], x[N], y[N], ends[N][2];
long wide[N][N];

#pragma acc routine seq
void elsewhere(void);

void accepts(void)
{
#pragma acc parallel loop collapse(2)
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            for (int k = 0; k < N; k++)
                c[i][j] += a[i][k] * b[k][j];
}

void accepts_with_work_around(void)
{
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        ends[i][0] = 0;
#pragma acc loop
        for (int j = 0; j < N; j++)
            for (int k = 0; k < N; k++)
                c[i][j] += a[i][k] * b[k][j];
        ends[i][1] = 1;
    }
}

void two_loops(void)
{
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        for (int k = 0; k < N; k++)
            y[i] += a[i][k] * x[k];
}

void unseen_accesses(void)
{
#pragma acc parallel loop collapse(2)
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            for (int k = 0; k < N; k++) {
                elsewhere();
                c[i][j] += a[i][k] * b[k][j];
            }
}

double reduces_a_scalar(void)
{
    double sum = 0;
#pragma acc parallel loop collapse(3) reduction(+ : sum)
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            for (int k = 0; k < N; k++)
                sum += a[i][k] * b[k][j];
    return sum;
}

void uncounted_loop(void)
{
#pragma acc parallel loop collapse(2)
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            for (int k = 1; k < N; k *= 2)
                c[i][j] += a[i][k] * b[k][j];
}

void product_in_place_of_a_sum(void)
{
#pragma acc parallel loop collapse(2)
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            for (int k = 0; k < N; k++)
                c[i][j] *= a[i][k] * b[k][j];
}

void sum_of_longs(void)
{
#pragma acc parallel loop collapse(2)
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            for (int k = 0; k < N; k++)
                wide[i][j] += k;
}

void term_is_no_product(void)
{
#pragma acc parallel loop collapse(2)
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            for (int k = 0; k < N; k++)
                c[i][j] += a[i][k] + b[k][j];
}

void short_sum(void)
{
#pragma acc parallel loop collapse(2)
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            for (int k = 0; k < 4; k++)
                c[i][j] += a[i][k] * b[k][j];
}

void skips_elements(void)
{
#pragma acc parallel loop collapse(2)
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) {
            if (i == j)
                continue;
            for (int k = 0; k < N; k++)
                c[i][j] += a[i][k] * b[k][j];
        }
}

void untestable_overlap(double **rows)
{
#pragma acc parallel loop collapse(2) present(rows)
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) {
            double sum = 0;
            for (int k = 0; k < N; k++)
                sum += a[i][k] * b[k][j];
            (*rows)[i * N + j] = sum;
        }
}
