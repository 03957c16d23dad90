/* A region that stays one kernel gives the result of one gang when its loops pass data by a second name. */
/* test: report leaves this code to one gang if its pointers overlap */
#include <stdio.h>

enum { N = 600 };
static double a[2 * N], b[N], c[N];
static int order[N];

static void reverse(double *x, const double *y, double *z, double u)
{
#pragma acc parallel present(x[0:N], y[0:N], z[0:N])
    {
        double w[2] = {u, 2 * u};
#pragma acc loop
        for (int i = 0; i < N; i++)
            x[i] += w[i % 2];
#pragma acc loop
        for (int i = 0; i < N; i++)
            z[i] = y[N - 1 - i];
    }
}

static void gather(const double *y, double u)
{
#pragma acc parallel num_gangs(7) present(a, c, order, y[0:N])
    {
        double w[2] = {u, 2 * u};
#pragma acc loop gang
        for (int i = 0; i < N; i++)
            c[i] = y[order[i]];
#pragma acc loop gang
        for (int i = 0; i < N; i++)
            a[i] += w[i % 2];
    }
}

#pragma acc routine gang
static void add_last(double *y, const double *x)
{
    double last = x[N - 1];
#pragma acc loop gang
    for (int i = 0; i < N; i++)
        y[i] += last;
}

static void call(double *y, const double *x)
{
#pragma acc parallel present(x[0:N], y[0:N])
    add_last(y, x);
}

static void show(void)
{
#pragma acc update self(a, c)
    double sum = 0;
    for (int i = 0; i < N; i++)
        sum += (a[i] + 3 * a[N + i] + 5 * c[i]) * (i % 7 + 1);
    printf("%.1f\n", sum);
}

static struct {
    double values[N];
} record;

static void through_member(const double *y, double u)
{
#pragma acc parallel copy(record) present(c) copyin(y[0:N])
    {
        double w[2] = {u, 2 * u};
#pragma acc loop
        for (int i = 0; i < N; i++)
            record.values[i] = w[i % 2] + i;
#pragma acc loop
        for (int i = 0; i < N; i++)
            c[i] = y[N - 1 - i];
    }
}

int main(void)
{
    for (int i = 0; i < N; i++) {
        a[i] = i * 37 % 101;
        a[N + i] = b[i] = i % 7;
        order[i] = i * 13 % N;
    }
#pragma acc data copyin(a, b, c, order)
    {
        double *const others[] = {a, a + 100, a + N, b};
        for (int k = 0; k < 4; k++) {
            reverse(a, others[k], c, 3);
            show();
            gather(others[k], 2);
            show();
            call(a, others[k]);
            show();
        }
#pragma acc parallel
        add_last(a, a);
        show();
        through_member(record.values, 3);
        show();
    }
    return 0;
}
