/* Matrix products whose factors matter to the range of their terms, and whose types matter to their sums. */
/* test: report a[i][k] times b[k][j], summed over k
 * test: report a[i][p] times b[p][j], summed over p
 * test: report a[i][q] times b[q][j], summed over q
 * test: report a[i][r] times b[r][j], summed over r
 * test: report left[i][k] times right[k][j], summed over k
 * test: no-report summed over narrowed
 * test: tolerance 1e-4 */
#include <limits.h>
#include <math.h>
#include <stdio.h>

enum { N = 128, DEPTH = 20 };
static float a[N][DEPTH], b[DEPTH][N], c[N][N];

static void fill(float left, float right)
{
    for (int i = 0; i < N; i++)
        for (int k = 0; k < DEPTH; k++) {
            a[i][k] = left * (float)(1 + (i + k) % 3);
            b[k][i] = right * (float)(1 + (i + 2 * k) % 5);
        }
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            c[i][j] = 0;
}

/* As a logarithm, so that tiny values are not within tolerance of zero. */
static void show(const char *name)
{
    float value = c[5][N - 2];
    if (isfinite(value) && value != 0)
        printf("%s %.3f\n", name, log2f(value));
    else
        printf("%s %s\n", name, isnan(value) ? "nan" : value == 0 ? "zero" : "infinite");
}

static void scale_first(float alpha)
{
#pragma acc kernels
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            for (int k = 0; k < DEPTH; k++)
                c[i][j] += alpha * a[i][k] * b[k][j];
    show("first");
}

static void scale_each_term(float alpha)
{
#pragma acc kernels
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            for (int p = 0; p < DEPTH; p++)
                c[i][j] += alpha * (a[i][p] * b[p][j]);
    show("each");
}

static void scale_in_double(double alpha)
{
#pragma acc kernels
    for (int i = 0; i < N; i++)
        for (int q = 0; q < DEPTH; q++) {
            double scaled = alpha * a[i][q];
            for (int j = 0; j < N; j++)
                c[i][j] += scaled * b[q][j];
        }
    show("double");
}

static void scale_both(float alpha, float beta)
{
#pragma acc kernels
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            for (int r = 0; r < DEPTH; r++)
                c[i][j] += (alpha * a[i][r]) * (beta * b[r][j]);
    show("both");
}

/* The terms alone add up to more than an int holds. */
static void integers(void)
{
    static int left[N][DEPTH], right[DEPTH][N], sum[N][N];
    for (int i = 0; i < N; i++) {
        for (int k = 0; k < DEPTH; k++)
            left[i][k] = right[k][i] = 13000 + i + k;
        for (int j = 0; j < N; j++)
            sum[i][j] = INT_MIN;
    }
#pragma acc kernels
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            for (int k = 0; k < DEPTH; k++)
                sum[i][j] += left[i][k] * right[k][j];
    printf("%d\n", sum[7][9]);
}

/* fmaf rounds the running sum to float, so the small terms are lost. */
static void narrowed_sum(void)
{
    static double sum[N][N];
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            sum[i][j] = 0x1p40;
#pragma acc kernels
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            for (int narrowed = 0; narrowed < DEPTH; narrowed++)
                sum[i][j] = fmaf(a[i][narrowed], b[narrowed][j], sum[i][j]);
    printf("%ld\n", (long)sum[7][9]);
}

int main(void)
{
    /* The scale, and the sizes of the two operands. */
    static const float cases[][3] = {
        {1.5F, 1, 1},           {1e-10F, 1e20F, 1e20F}, {1e10F, 1e-23F, 1e-23F}, {1e-30F, 1e-30F, 1e30F},
        {1e30F, 1e20F, 1e-30F}, {1e-3F, 1e18F, 1e19F},  {0, 1e20F, 1e20F}};
    for (int n = 0; n < (int)(sizeof cases / sizeof *cases); n++) {
        fill(cases[n][1], cases[n][2]);
        scale_first(cases[n][0]);
        fill(cases[n][1], cases[n][2]);
        scale_in_double(cases[n][0]);
    }
    fill(1e18F, 1e19F);
    scale_each_term(1e-3F);
    fill(1e18F, 1e18F);
    scale_both(1e-25F, 1e-25F);
    fill(1, 1);
    narrowed_sum();
    integers();
}
