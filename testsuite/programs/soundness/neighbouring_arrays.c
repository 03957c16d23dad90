/* Pointers whose address could belong to either of two arrays that lie side by side. None is left to a guess.
 */
/* test: no-stderr warning */
/* test: also --check */
/* test: also --disable=all */
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 100, PARTS = 6 };

static double pool[PARTS * N + 1];
static int order[N];

static void reset(void)
{
    for (int i = 0; i <= PARTS * N; i++)
        pool[i] = i % 37;
    for (int i = 0; i < N; i++)
        order[i] = i * 7 % N;
}

static void show(const char *name)
{
    double sum = 0;
    for (int i = 0; i <= PARTS * N; i++)
        sum += pool[i] * (i % 101 + 1);
    printf("%s %.0f\n", name, sum);
    reset();
}

/* Each of the pool's arrays is made present by itself, under a name that the kernels do not use. */
static void enter_parts(double *first, int parts)
{
    for (double *part = first; part < first + (long)parts * N; part += N) {
#pragma acc enter data copyin(part[0 : N])
    }
}

static void exit_parts(double *first, int parts)
{
    for (double *part = first; part < first + (long)parts * N; part += N) {
#pragma acc exit data copyout(part[0 : N])
    }
}

static void walk(double *begin, const double *end)
{
#pragma acc parallel loop
    for (double *p = begin; p != end; p++)
        *p += 1;
}

#pragma acc routine seq
static double total(const double *from, const double *to)
{
    double sum = 0;
    while (from < to)
        sum += *from++;
    return sum;
}

static void through_routine(const double *begin, const double *end, double *out)
{
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        out[i] = total(begin + i, end);
}

static void reverse(double *begin, double *end)
{
#pragma acc serial
    {
        double *low = begin;
        double *high = end;
        while (low < high) {
            double kept = *low;
            *low++ = *--high;
            *high = kept;
        }
    }
}

static void from_the_end(double *end)
{
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        end[-1 - order[i]] += i;
}

static void by_signed_offsets(double *end, const int *offsets)
{
#pragma acc parallel loop copyin(offsets[0 : N])
    for (int i = 0; i < N; i++)
        end[offsets[i]] += i;
}

static void end_pointers(int parts)
{
    int offsets[N];
    for (int i = 0; i < N; i++)
        offsets[i] = order[i] - N;
    enter_parts(pool, parts);
    walk(pool, pool + N);
    if (parts > 1)
        through_routine(pool, pool + N, pool + N);
    reverse(pool, pool + N);
    from_the_end(pool + N);
    if (parts > 2)
        by_signed_offsets(pool + 2L * N, offsets);
    exit_parts(pool, parts);
    show("end pointers");
}

/* Both are followed, in sections that do not meet. */
static void distance(const double *a, double *b)
{
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        b[i] = a[i] + (double)(&b[i] - a) + (a + 2L * N == b) + (double)((long)b - (long)a);
}

static void one_clause_each_way(const double *end, double *out)
{
#pragma acc data copyin(end[-N : N])
#pragma acc data copy(out[0 : N])
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        out[i] += end[-1 - i];
}

static void scatter_from_one(double *vector)
{
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        vector[order[i] + 1] += i;
}

static void fill_from_one(double *vector)
{
#pragma acc parallel loop default(present)
    for (int i = 1; i <= N; i++)
        vector[i] += i;
}

static void one_based(void)
{
    double *a = pool;
    double *b = pool + N;
    double *c = pool + 2L * N;
#pragma acc enter data copyin(a[1 : N])
#pragma acc enter data copyin(b[1 : N])
#pragma acc enter data copyin(c[1 : N])
    fill_from_one(c);
    a[1] = -1;
#pragma acc update self(b)
    printf("%g\n", a[1]);
#pragma acc update device(a)
    scatter_from_one(b);
    scatter_from_one(c);
    scatter_from_one(a);
#pragma acc exit data copyout(c, b, a)
    show("one-based");

    /* As translated Fortran has it: the data is mapped from 0, and the callee steps back. */
    enter_parts(pool + 1, 3);
    fill_from_one(pool + 2L * N);
    scatter_from_one(pool + N);
    exit_parts(pool + 1, 3);
    show("stepped back");
}

static void stepped_after_its_clause(double *a, double *b)
{
#pragma acc data copy(a[0 : N], b[0 : N])
    {
        a += N;
#pragma acc parallel loop
        for (int i = 0; i < N; i++)
            a[-1 - order[i]] += b[i];
    }
}

static void end_made_in_the_region(double *a)
{
#pragma acc kernels
    for (int part = 1; part <= 2; part++) {
        double *end = a + (long)part * N;
#pragma acc loop independent
        for (int i = 0; i < N; i++)
            end[-1 - order[i]] += part;
    }
}

typedef struct {
    double *begin, *end, *vector;
} Span;

static void members(void)
{
    Span span = {pool, pool + N, pool + 2L * N};
    double *first = pool;
    double *second = pool + N;
    double *third = span.vector;
#pragma acc enter data copyin(first[0 : N], second[0 : N + 1], third[1 : N])
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        span.vector[order[i] + 1] = span.begin[i] + (double)(span.end - span.begin);
#pragma acc data copyin(span) attach(span.begin, span.end, span.vector)
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        span.vector[order[i] + 1] += total(span.begin + i, span.end);
#pragma acc exit data copyout(first[0 : N], second[0 : N + 1], third[1 : N])
    show("members");
}

static void changed_by_a_kernel(void)
{
    double *cursor = pool;
    enter_parts(pool, 2);
#pragma acc kernels
    for (int i = 0; i < N; i++)
        if (order[i] >= 0)
            *cursor++ = i;
    exit_parts(pool, 2);
    printf("%td\n", cursor - pool);
    show("cursor");
}

static void for_a_library(const double *begin, const double *end)
{
    long length = 0;
#pragma acc host_data use_device(end, begin)
    length = end - begin;
    printf("%ld\n", length);
}

static void in_pieces(double *a)
{
#pragma acc enter data copyin(a[0 : N])
#pragma acc enter data copyin(a[N : N])
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        a[2 * order[i]] += i;
#pragma acc exit data copyout(a)
}

static void more_than_is_present(const double *a, double *b)
{
#pragma acc enter data copyin(a[1 : N - 2])
#pragma acc parallel loop
    for (int i = 1; i < N - 1; i++)
        b[i] = a[i - 1] + a[i + 1];
#pragma acc exit data delete (a[1 : N - 2])
}

/* Joined arrays are still told apart by the test that lets this loop run in parallel. */
static void gather(const double *x, double *y)
{
#pragma acc kernels
    for (int i = 0; i < N; i++)
        y[i] += x[order[i]];
}

int main(void)
{
    reset();
    end_pointers(1);
    end_pointers(3);
    distance(pool, pool + 2L * N);
    one_clause_each_way(pool + N, pool + N);
    show("distances");
    one_based();
    stepped_after_its_clause(pool, pool + N);
    enter_parts(pool, 3);
    end_made_in_the_region(pool);
    gather(pool + N, pool);
    gather(pool + N, pool + N);
    exit_parts(pool, 3);
    show("moved pointers");
    members();
    changed_by_a_kernel();
    enter_parts(pool, 2);
    for_a_library(pool, pool + N);
    exit_parts(pool, 2);
    in_pieces(pool);
    more_than_is_present(pool + 2L * N, pool + 4L * N);
    show("pieces");
    return 0;
}
