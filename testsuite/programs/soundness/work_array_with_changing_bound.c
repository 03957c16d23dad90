/* A store through another pointer raises the bound between the filling and the reading of a work array, so an
 * iteration reads what an earlier one, or an earlier loop, left there. */
/* test: report each iteration gets its own 'steady' */
/* test: report each iteration gets its own 'promised' */
#include <stdio.h>

enum { N = 100, M = 40 };
static double b[M * N];

static void shifting(const int *n, int *limits)
{
    double work[N];
#pragma acc kernels
    for (int j = 0; j < M; j++) {
        for (int i = 0; i < N; i++)
            work[i] = 1000 + i + j;
        for (int i = 0; i < N; i++)
            b[j * N + i] = work[N - 1 - i];
    }
#pragma acc kernels present(n[0:1], limits[0:M])
    for (int j = 0; j < M; j++) {
        limits[j] = 5;
        for (int i = 0; i < *n; i++)
            work[i] = j + 1;
        limits[j] = N;
        for (int i = 0; i < *n; i++)
            b[j * N + i] += work[i];
    }
}

static void shifting_by_row(const int *n, int *limits)
{
    double work[N];
#pragma acc kernels present(n[0:M], limits[0:M])
    for (int j = 0; j < M; j++) {
        limits[j] = j == 10 ? 5 : N;
        for (int i = 0; i < n[j]; i++)
            work[i] = j + 1;
        limits[j] = N;
        for (int i = 0; i < n[j]; i++)
            b[j * N + i] += work[i];
    }
}

static void fixed(const int *n)
{
    double steady[N];
#pragma acc kernels present(n[0:1])
    for (int j = 0; j < M; j++) {
        for (int i = 0; i < *n; i++)
            steady[i] = j + i;
        for (int i = 0; i < *n; i++)
            b[j * N + i] += steady[*n - 1 - i];
    }
}

static void marked_independent(const int *n, int *done)
{
    double promised[N];
#pragma acc parallel loop present(n[0:1]) copyout(done[0:M])
    for (int j = 0; j < M; j++) {
        for (int i = 0; i < *n; i++)
            promised[i] = j + i;
        for (int i = 0; i < *n; i++)
            b[j * N + i] += promised[*n - 1 - i];
        done[j] = j;
    }
}

int main(void)
{
    int limits[M] = {N}, done[M];
#pragma acc data copy(limits)
    {
        shifting(limits, limits);
        shifting_by_row(limits, limits);
        fixed(limits);
        marked_independent(limits, done);
    }
    double sum = 0;
    for (int i = 0; i < M * N; i++)
        sum += b[i] * (i % 7 + 1);
    printf("%.1f\n", sum);
    return 0;
}
