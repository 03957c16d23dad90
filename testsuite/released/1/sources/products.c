/* Matrix products in the ways that people write them, at sizes that fill no tile evenly. The entries are
 * small integers, so every order of summing gives the same result. */
/* test: tolerance 0 */
/* test: acc-flags -rdc=false */
#include <stdio.h>
#include <stdlib.h>

enum { M = 131, N = 150, K = 37, ROOM = 3 * 200 * 200 };

static float fa[ROOM], fb[ROOM], fc[ROOM];
static double da[ROOM], db[ROOM], dc[ROOM];
static int ia[ROOM], ib[ROOM], ic[ROOM];

static void reset(void)
{
    for (unsigned i = 0; i < ROOM; i++) {
        da[i] = fa[i] = (float)(ia[i] = (int)((i * 2654435761U >> 20) % 7) - 3);
        db[i] = fb[i] = (float)(ib[i] = (int)((i * 2246822519U >> 20) % 5) - 2);
        dc[i] = fc[i] = (float)(ic[i] = (int)(i % 3));
    }
}

static void report(const char *name)
{
    unsigned long hash = 0;
    for (int i = 0; i < ROOM; i++)
        hash = hash * 31 + (unsigned long)((long)fc[i] + 3 * (long)dc[i] + 5L * ic[i] + 7 * (long)fa[i]);
    printf("%s %lu\n", name, hash);
    reset();
}

static void scaled(int m, int n, int depth, float alpha, const float *a, int lda, const float *b, int ldb,
                   float beta, float *c, int ldc)
{
#pragma acc kernels present(a, b, c)
    for (int i = 0; i < m; i++)
        for (int j = 0; j < n; j++) {
            float sum = 0;
            for (int k = 0; k < depth; k++)
                sum += a[i * lda + k] * b[k * ldb + j];
            c[i * ldc + j] = alpha * sum + beta * c[i * ldc + j];
        }
}

static void transposed(int m, int n, int depth, double at[depth][m], double bt[n][depth], double c[m][n])
{
    int i;
    int j;
    int k;
#pragma acc parallel loop copyin(at[0 : depth], bt[0 : n]) copy(c[0 : m])
    for (i = 1; i < m; i++)
#pragma acc loop
        for (j = 2; j < n - 1; j++) {
            c[i][j] *= 3;
            for (k = 1; k < depth; k++)
                c[i][j] -= 2 * bt[j][k] * at[k][i];
        }
}

static void by_rows(int n, const double *restrict a, const double *restrict b, double *restrict c)
{
#pragma acc kernels copyin(a[0 : n * n], b[0 : n * n]) copy(c[0 : n * n])
    for (int i = 0; i < n; i++) {
        const double *row = a + i * n;
        for (int j = 0; j < n; j++)
            c[i * n + j] = j;
        for (int k = 0; k < n; k++) {
            double factor = row[k];
            for (int j = 0; j < n; j++)
                c[i * n + j] = c[i * n + j] + factor * b[k * n + j];
        }
        c[i * n + i] *= 2;
    }
}

static void batched(const int *x, const int *y, int *z)
{
#pragma acc parallel loop collapse(3) copyin(x[0 : 3 * M * K], y[0 : K * N]) copy(z[0 : 3 * M * N])
    for (int batch = 0; batch < 3; batch++)
        for (int i = 0; i < M; i++)
            for (int j = 0; j < N; j++) {
                int sum = batch;
#pragma acc loop reduction(+ : sum)
                for (int k = 0; k < K; k++)
                    sum += x[(batch * M + i) * K + k] * y[k * N + j];
                z[(batch * M + i) * N + j] = sum > 0 ? sum : 0;
            }
}

static void column_major(int n, const double *a, int lda, const double *b, int ldb, double *c)
{
#pragma acc kernels copyin(a[0 : n * lda], b[0 : n * ldb]) copy(c[0 : n * n])
    for (int k = 0; k < n; k++)
        for (int j = 0; j < n; j++)
            for (int i = 0; i < n; i++)
                c[i + j * n] += a[i + k * lda] * b[k + j * ldb];
}

static void summed_in_double(size_t n, const float *a, const float *bt, float *c)
{
    double sum;
#pragma acc parallel loop gang copyin(a[0 : n * n], bt[0 : n * n]) copyout(c[0 : n * n])
    for (size_t i = 0; i < n; i++) {
#pragma acc loop vector private(sum)
        for (size_t j = 0; j < n; j++) {
            sum = 0;
            for (size_t k = 0; k < n; k++)
                sum += (double)a[i * n + k] * bt[j * n + k];
            c[i * n + j] = (float)sum;
        }
    }
}

static void in_float(const char *name, int m, int n, int depth, int shift, int padding, float *c)
{
#pragma acc data copy(fa, fb, fc)
    scaled(m, n, depth, 2, fa + shift, depth + padding, fb + shift, n + padding, -1, c, n + padding);
    report(name);
}

int main(void)
{
    reset();
    in_float("odd", M, N, K, 0, 2, fc);
    in_float("aligned", 192, 192, 64, 0, 0, fc);
    in_float("misaligned", 128, 128, 48, 1, 4, fc);
    in_float("small", 5, 70, 3, 0, 0, fc);
    in_float("no terms", 70, 70, 0, 0, 1, fc);
    in_float("into a factor", 70, 70, 16, 0, 0, fa + 69 * 16);
    transposed(M, N, K, (void *)da, (void *)db, (void *)dc);
    report("transposed");
    by_rows(80, da, db, dc);
    report("by rows");
    batched(ia, ib, ic);
    report("batched");
    column_major(67, da, 68, db, 69, dc);
    report("column major");
    summed_in_double(68, fa, fb, fc);
    report("summed in double");
    return 0;
}
