/* Regions that stay one kernel for the sake of a private array, and that cannot tell how many gangs they
 * have. */
/* test: sources parts/gang_routines.c */
/* test: also --disable=all */
/* test: report its loops pass data through 'total' */
/* test: report its loops pass data through 'squares' */
#include <stdio.h>

enum { N = 700 };
static int a[N], b[N];

static void show(const char *name)
{
    unsigned hash = 0;
    for (int i = 0; i < N; i++)
        hash = hash * 31 + (unsigned)(a[i] + 7 * b[i]);
    printf("%s %u\n", name, hash);
}

static void through_own_pointers(int shift, int *p)
{
#pragma acc parallel copy(p[0:N])
    {
        int weights[2] = {shift, 2}, *rest = p + shift;
#pragma acc loop
        for (int i = 0; i < N - shift; i++)
            rest[i] += weights[i % 2];
    }
#pragma acc parallel num_gangs(5) copy(b)
    {
        struct {
            int *data, step;
        } view = {b, shift};
#pragma acc loop vector
        for (int i = 0; i < N; i++)
            view.data[i] += view.step;
    }
    show(__func__);
}

static void own_and_shared_at_once(int n)
{
#pragma acc parallel copy(a, b)
    {
        int squares[50];
#pragma acc loop
        for (int k = 0; k < 50; k++)
            b[k] += squares[k] = k * k;
#pragma acc loop gang
        for (int i = 0; i < n; i++)
            a[i] += squares[i % 50];
    }
#pragma acc parallel num_gangs(9) copy(a, b)
    {
        int cubes[50], *place = cubes;
#pragma acc loop vector
        for (int k = 0; k < 50; k++)
            b[k] += place[k] = k * k * k;
#pragma acc loop gang
        for (int i = 0; i < n; i++)
            a[i] += cubes[i % 50];
    }
#pragma acc parallel copy(a, b)
    {
        int halves[50], *place = halves;
#pragma acc loop
        for (int k = 0; k < 50; k++)
            b[k] += place[k] = k / 2;
#pragma acc loop gang
        for (int i = 0; i < n; i++)
            a[i] += halves[i % 50];
    }
    show(__func__);
}

static void sums_for_later(int n)
{
#pragma acc parallel copy(a, b)
    {
        int signs[2] = {n, -n}, total = 0;
#pragma acc loop gang reduction(+ : total)
        for (int i = 0; i < n; i++)
            total += b[i] % 5;
#pragma acc loop gang
        for (int i = 0; i < n; i++)
            a[i] += total + signs[i % 2];
    }
#pragma acc parallel copy(a)
    {
        int bins[8] = {0};
#pragma acc loop gang
        for (int i = 0; i < n; i++)
            bins[i * i % 8] += 1;
#pragma acc loop vector
        for (int k = 0; k < 8; k++) {
#pragma acc atomic
            a[k] += bins[k];
        }
    }
    show(__func__);
}

static void loops_that_turn_out_serial(int n)
{
#pragma acc parallel num_gangs(4) copy(a, b)
    {
        int steps[2] = {1, n}, state = 1;
#pragma acc loop gang
        for (int i = 0; i < n; i++)
            b[i] += steps[i % 2];
#pragma acc loop
        for (int i = 0; i < n; i++)
            a[i] += state = state * 5 % 11;
    }
#pragma acc parallel num_gangs(4) copy(a, b)
    {
        int steps[2] = {2, n};
#pragma acc loop gang
        for (int i = 0; i < n; i++)
            b[i] += steps[i % 2];
#pragma acc loop auto
        for (int i = 1; i < n; i++)
            a[i] += a[i - 1] % 3;
    }
    show(__func__);
}

#pragma acc routine gang
static void recurrence(int *x, int n)
{
    int state = 1;
#pragma acc loop gang
    for (int i = 0; i < n; i++)
        x[i] += state = state * 7 % 13;
}

#pragma acc routine gang
static void only_lanes(int *x, int n)
{
#pragma acc loop vector
    for (int i = 0; i < n; i++)
        x[i] += i;
}

#pragma acc routine gang
int every_level(int *x, int n);
struct Range {
    int first, last;
};
#pragma acc routine gang
struct Range plain_loop(int *x, int n);

static void routines(int n)
{
#pragma acc parallel copy(a)
    recurrence(a, n);
#pragma acc parallel copy(b)
    only_lanes(b, n);
#pragma acc parallel copy(a)
    every_level(a, n);
#pragma acc parallel copy(b)
    plain_loop(b, n);
    show(__func__);
}

int main(void)
{
    through_own_pointers(3, a);
    own_and_shared_at_once(N);
    sums_for_later(N);
    loops_that_turn_out_serial(N);
    routines(N);
    return 0;
}
