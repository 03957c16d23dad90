/* A kernel works out arithmetic on earlier results to the same bits as the host. */
/* test: tolerance 0
 * test: also --disable=device-scalars
 * test: report device-scalars: 'value' reaches the kernel without a wait
 * test: report device-scalars: 'sum' is waited for only when the host reads it
 * test: report device-scalars: 'most' is waited for only when the host reads it */
#include <math.h>
#include <stdio.h>

enum { N = 3000, RECORDS = 64 };
static double x[N], records[RECORDS];
static int count, calls;

static double total(int n)
{
    double sum = 1;
#pragma acc parallel loop reduction(+:sum) present(x)
    for (int i = 0; i < n; i++)
        sum += x[i];
    return sum;
}

static float largest(int n)
{
    float most = -7;
#pragma acc parallel loop reduction(max:most) copy(most) present(x)
    for (int i = 0; i < n; i++)
        most = fmaxf(most, (float)x[i]);
    return most;
}

static double counted(void)
{
    return total(++calls);
}

static void record(double value)
{
    int place = count++;
#pragma acc parallel loop present(records)
    for (int i = 0; i < 1; i++)
        records[place + i] = value;
}

static void one_round(int n)
{
    double a = total(n), b = total(n / 3), c = total(0);
    float f = largest(n), g = largest(0);
    record(a);
    record(-a);
    record(a / b);
    record(-(a / b));
    record(0.1 / b);
    record(a / 3);
    record(1 - a / b);
    record(b - a * 0.3);
    record(a * 0.1 + b);
    record(1 / sqrt(a));
    record(fabs(c - a));
    record((a / b) * (c / a));
    record(((a + 0.1) * 0.7 - b) / 3 + c / 9 - 0.2);
    record(f / g);
    record(f / 3 * 0.1f);
    record(f / 3.0);
    record((float)(a / b) * 3);
    record(-(float)(a / 7) / b);
    record(sqrtf(f) + fabsf(g));
    record(counted() / counted());
    record(a > b ? a : b);
    a /= b;
    a -= 0.25;
    f *= g;
    f += a;
    record(a = a * f);
    record(a++);
    record(a);
}

int main(void)
{
    for (int i = 0; i < N; i++)
        x[i] = i * 37 % 101;
#pragma acc data copyin(x) copy(records)
    for (int round = 0; round < 2; round++)
        one_round(N - 1000 * round);
    for (int i = 0; i < count; i++)
        printf("%d %a\n", i, records[i]);
    return 0;
}
