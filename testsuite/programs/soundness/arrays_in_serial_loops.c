/* A loop that turns out serial, and whose own array, struct or jump reaches across its parallel loops. */
/* test: report each iteration gets its own 'next' */
/* test: report stencil: 1D, 2 points of 'u' */
#include <stdio.h>

enum { N = 500, STEPS = 5 };
static int a[N];

static void double_it(int *place)
{
    *place *= 2;
}

/* A work array that nothing reads afterwards still leaves each sweep a kernel of its own. */
static void smooth(int n)
{
    double u[N], next[n];
    for (int i = 0; i < N; i++)
        u[i] = i % 7;
#pragma acc kernels
    for (int t = 0; t < 20; t++) {
        for (int i = 1; i < n - 1; i++)
            next[i] = 0.5 * (u[i - 1] + u[i + 1]);
        for (int i = 1; i < n - 1; i++)
            u[i] = next[i];
    }
    printf("%f %f\n", u[1], u[N / 2]);
}

int main(void)
{
    smooth(N);
#pragma acc kernels copy(a)
    for (int t = 0; t < STEPS; t++) {
        int weights[2] = {1, a[t] % 3};
        for (int i = 0; i < N; i++)
            a[i] += weights[i % 2];
        a[t + 1] += weights[1];
    }
#pragma acc kernels copy(a)
    for (int round = 0; round < 2; round++) {
        for (int t = 0; t < STEPS; t++) {
            struct {
                int low, high;
            } step = {t, round};
            int amount = a[t] % 5;
            double_it(&amount);
            if (amount == 4)
                goto next;
            for (int i = 0; i < N; i++)
                a[i] += step.low + amount;
        next:
            a[0] += step.high;
        }
        for (int i = 0; i < N; i++)
            a[i] += i;
    }
    printf("%d %d %d %d\n", a[0], a[3], a[N - 2], a[N - 1]);
    return 0;
}
