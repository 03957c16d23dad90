/* Values that are still on the device meet all else that a program may do with them. */
/* test: sources parts/algebra.c
 * test: tolerance 0
 * test: report device-scalars: 'factor' reaches the kernel without a wait
 * test: report device-scalars: 'kept' is waited for only
 * test: no-report device-scalars: 'exposed'
 * test: no-report device-scalars: 'passed'
 * test: no-report device-scalars: 'mapped' */
#include <stdio.h>

enum { N = 200 };
static double x[N], y[N];
double dot(int n, const double *x, const double *y);
void add(int n, double factor, const double *x, double *y);

static void through_pointers(void)
{
    double (*product)(int, const double *, const double *) = dot;
    void (*update)(int, double, const double *, double *) = add;
    for (int step = 0; step < 3; step++) {
        update(N, dot(N, x, x) / 1024, x, y);
        add(N, product(N, x, x) / -2048, x, y);
    }
}

static double never_read(void)
{
    double sum = 0;
    for (int step = 0; step < 100; step++) {
        dot(N, x, y);
        sum += dot(step, x, x);
    }
    add(N, sum, x, y);
    return ({ sum; });
}

/* Each level holds a result until the deepest returns. */
static void nested(int depth)
{
    double own = dot(depth, x, x);
    if (depth)
        nested(depth - 1);
    add(N, own, x, y);
}

static void on_a_queue(void)
{
    for (int step = 0; step < 3; step++) {
        double factor = dot(N, x, x);
#pragma acc parallel loop present(x, y) async(1)
        for (int i = 0; i < N; i++)
            y[i] -= factor * x[i];
#pragma acc wait(1)
    }
}

static double near_misses(int on_device)
{
    double kept = 0, exposed = 0, mapped = 0, *alias = &exposed;
    for (int step = 0; step < 4; step++) {
        if (step == 1)
            goto next;
        double passed = 0;
#pragma acc parallel loop reduction(+:kept, exposed, passed) if (on_device)
        for (int i = 0; i < N; i++)
            kept += x[i], exposed += 2 * x[i], passed += i;
#pragma acc data copy(mapped)
#pragma acc parallel loop reduction(+:mapped)
        for (int i = 0; i < N; i++)
            mapped += x[i];
        add(N, kept + *alias + passed + mapped, x, y);
    next:;
    }
    return kept;
}

int main(void)
{
    for (int i = 0; i < N; i++)
        x[i] = i % 4;
#pragma acc data copyin(x) copy(y)
    {
        through_pointers();
        printf("%a\n", never_read());
        for (int step = 0; step < 2; step++)
            nested(70);
        on_a_queue();
        printf("%a\n", near_misses(1));
        printf("%a\n", near_misses(0));
    }
    printf("%a %a\n", y[1], y[N - 1]);
    return 0;
}
