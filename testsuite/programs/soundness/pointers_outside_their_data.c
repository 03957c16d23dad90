/* Pointers that lie outside their data, as older numerical code has them, and pointers that are held in
 * memory. */
/* test: no-stderr warning */
/* test: also --disable=all */
#include <stdio.h>
#include <stdlib.h>

enum { N = 40, ROWS = 5, GHOSTS = 2 };

static double pool[8 * N];
static int order[N];

static void show(const char *name)
{
    double sum = 0;
    for (int i = 0; i < 8 * N; i++) {
        sum += pool[i] * (i % 101 + 1);
        pool[i] = i % 13;
    }
    printf("%s %.0f\n", name, sum);
}

static void scale_rows(double **m)
{
#pragma acc parallel loop collapse(2)
    for (int i = 1; i <= ROWS; i++)
        for (int j = 0; j < N; j++)
            m[i][order[j] + 1] += i * j;
}

/* A row's pointer is the last element of the row before, or just past it. */
static void exchanged_rows(void)
{
    double *slots[ROWS + 1];
    double **matrix = slots;
    for (long i = 1; i <= ROWS; i++)
        matrix[i] = pool + (i - 1) * N + i / 3;
#pragma acc data copy(matrix[1 : ROWS][1 : N])
    {
        scale_rows(matrix);
        double *kept = matrix[2];
        matrix[2] = matrix[4];
        matrix[4] = kept;
#pragma acc update device(matrix[1 : ROWS])
        scale_rows(matrix);
    }
    show("rows");
}

static void smooth(const double *from, double *to)
{
#pragma acc parallel loop present(from, to)
    for (int i = 0; i < N - 2 * GHOSTS; i++)
        to[i] = from[i - GHOSTS] + from[i + GHOSTS] + from[order[i] - GHOSTS];
}

static void ghosts_and_swaps(void)
{
    double *u = pool + GHOSTS;
    double *v = pool + N + GHOSTS;
#pragma acc data copy(u[-GHOSTS : N], v[-GHOSTS : N])
    for (int step = 0; step < 3; step++) {
        smooth(u, v);
        double *kept = u;
        u = v;
        v = kept;
    }
    show("ghosts");
}

static void swapped_one_based(void)
{
    double *u = pool;
    double *v = pool + N;
#pragma acc enter data copyin(u[1 : N], v[1 : N])
#pragma acc kernels
    for (int step = 0; step < 3; step++) {
#pragma acc loop independent
        for (int i = 1; i <= N; i++)
            v[i] = u[order[i - 1] + 1] + i;
        double *kept = u;
        u = v;
        v = kept;
    }
#pragma acc exit data copyout(u[1 : N], v[1 : N])
    show("swaps");
}

/* The base of the second lies deep in the first, which the loop also writes. */
static void global_subscripts(double *first, double *second)
{
#pragma acc enter data copyin(first[0 : 3 * N], second[3 * N : N])
#pragma acc kernels
    for (int i = 0; i < N; i++)
        second[3 * N + i] = second[3 * N + order[i]] + first[i];
#pragma acc exit data copyout(first, second)
    show("global subscripts");
}

static void empty_section(double *a, double *b)
{
#pragma acc enter data copyin(a[1 : N], b[1 : N])
#pragma acc parallel loop present(b[0 : 0])
    for (int i = 0; i < N; i++)
        b[order[i] + 1] = i;
#pragma acc exit data copyout(a[1 : N], b[1 : N])
    show("empty section");
}

typedef struct {
    double *begin, *end;
} Span;

static void only_the_beginning_is_attached(Span *span, double *next)
{
#pragma acc data copy(next[0 : N])
#pragma acc data copy(span->begin[0 : N]) copyin(span[0 : 1])
    {
#pragma acc parallel loop
        for (int i = 0; i < N; i++)
            span->begin[i] += next[i] + (double)(span->end - span->begin);
    }
    show("span");
}

static void attached_by_the_region(Span span, double *next)
{
    double *data = span.begin;
#pragma acc data copy(data[0 : N], next[0 : N])
    for (int step = 0; step < 2; step++) {
#pragma acc parallel loop async
        for (int i = 0; i < N; i++)
            span.begin[i] += next[i] + step + (double)(span.end - span.begin);
#pragma acc wait
    }
    show("attached");
}

static void search(const double *begin, const double *end, const double *stop, double *out)
{
#pragma acc parallel loop copyin(begin[0 : N])
    for (int i = 0; i < N; i++) {
        const double *low = begin;
        const double *high = end;
        while (low < high && low != stop) {
            const double *middle = low + (high - low) / 2;
            if (*middle < i % 13)
                low = middle + 1;
            else
                high = middle;
        }
        out[i] = (double)(end - low);
    }
    show("search");
}

static void against_an_array(const double *end)
{
#pragma acc parallel loop
    for (int i = 0; i < 8 * N; i++)
        pool[i] += &pool[i] < end;
    show("array");
}

/* The name that the next part was mapped by is now an end. */
static void renamed(void)
{
    double *part = pool;
#pragma acc enter data copyin(part[0 : N])
    part += N;
#pragma acc enter data copyin(part[0 : N])
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        part[-1 - order[i]] = i;
#pragma acc exit data copyout(pool[0 : N], pool[N : N])
    show("renamed");
}

static void same_value_as_a_clause(const double *end, double *next)
{
#pragma acc enter data copyin(next[0 : N])
#pragma acc data copyin(end[-N : N])
    {
#pragma acc parallel loop
        for (int i = 0; i < N; i++)
            next[order[i]] = end[i - N] + i;
#pragma acc update self(next)
    }
#pragma acc exit data delete (next)
    show("same value");
}

static void mint_neighbours(double *u, double *v)
{
#pragma mint copy(u, toDevice, N)
#pragma mint copy(v, toDevice, N)
#pragma mint copy(order, toDevice, N)
#pragma mint parallel
    for (int step = 0; step < 3; step++) {
#pragma mint for nest(all)
        for (int i = 0; i < N; i++)
            v[i] = u[order[i]] + (double)(v - u);
        double *kept = u;
        u = v;
        v = kept;
    }
#pragma mint copy(u, fromDevice, N)
#pragma mint copy(v, fromDevice, N)
    show("mint");
}

static void growing_array(void)
{
    for (int part = 0; part < 8; part++) {
        int first = (part * 3 + 4) % 8 * N;
#pragma acc enter data copyin(pool[first : N])
#pragma acc parallel loop
        for (int i = 0; i < N; i++)
            pool[i % 2 ? first + order[i] : 4 * N + order[i]] += i;
    }
#pragma acc update self(pool)
    show("growing");
}

int main(void)
{
    for (int i = 0; i < N; i++)
        order[i] = i * 7 % N;
    show("start");
    exchanged_rows();
    ghosts_and_swaps();
    swapped_one_based();
    global_subscripts(pool, pool + N);
    empty_section(pool, pool + N);
    Span span = {pool, pool + N};
    only_the_beginning_is_attached(&span, pool + N);
    attached_by_the_region(span, pool + N);
    search(pool, pool + N, NULL, pool + N);
    search(pool, pool + N, pool + 20, pool + N);
    against_an_array(pool + 3L * N);
    against_an_array(pool + 8L * N);
    renamed();
    same_value_as_a_clause(pool + N, pool + N);
    mint_neighbours(pool, pool + N);
    growing_array();
    return 0;
}
