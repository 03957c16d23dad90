/* && and || leave a value alone until they update it, and evaluate nothing that the serial loop must not. */
/* test: also --disable=all
 * test: report recognised reduction(&&:all)
 * test: report recognised reduction(||:any)
 * test: report loop within is independent
 * test: report 'counted' decides whether an operand with side effects is evaluated
 * test: report loop indirect stays serial
 * test: no-report loop trusted stays serial */
#include <stdbool.h>
#include <stdio.h>

enum { N = 700 };
static int v[N];

static void scalars(int start, int n, int limit)
{
    int all = start, any = start, written = start, flag = start, cleared = start;
    double real = start * 0.5;
    bool plain = start;
#pragma acc kernels copyin(v)
    for (int i = 0; i < n; i++) {
        int value = v[i];
        if (value < limit) {
            all = all && value != 5;
            any = value == 5 || any || value == 7;
            real = real || value == 5;
            plain = plain || value == 5;
        }
    }
#pragma acc parallel loop reduction(||:written, flag) reduction(&&:cleared)
    for (int i = 0; i < n; i++) {
#pragma acc loop reduction(||:written)
        for (int j = 0; j < v[i] % (limit + 1); j++)
            written = written || j == 5;
        if (v[i] == 5 && limit > 5) {
            flag = 1;
            cleared = 0;
        }
    }
    printf("%d %d %g %d %d %d %d\n", all, any, real, plain, written, flag, cleared);
}

static void arrays_and_rows(int start, int limit)
{
    int seen[3] = {start, start, start}, rows[20];
#pragma acc parallel loop reduction(||:seen)
    for (int i = 0; i < N; i++)
        if (v[i] < limit)
            seen[i % 2] = seen[i % 2] || v[i] == 5;
#pragma acc parallel loop
    for (int i = 0; i < 20; i++) {
        int code = start;
#pragma acc loop reduction(||:code)
        for (int k = 0; k < i * limit; k++)
            code = code || v[k] == 5;
        rows[i] = code;
    }
    printf("%d %d %d, %d %d %d\n", seen[0], seen[1], seen[2], rows[0], rows[1], rows[19]);
}

/* Whether the loads stay within the data is tested at launch. */
static int has_no_terminator(const char *text, int length, int n)
{
    int all = 1;
#pragma acc kernels copyin(text[0:length])
    for (int within = 0; within < n; within++)
        all = all && text[within];
    return all;
}

/* The lengths have decided it before the loop starts, and the second array is too short to be read. */
static void compare(const int *a, int n, const int *b, int m)
{
    int same = n == m, differ = n != m;
    bool unequal = n != m;
#pragma acc kernels copyin(a[0:n], b[0:m])
    for (int i = 0; i < n; i++) {
        same = same && a[i] == b[i];
        differ = differ || a[i] != b[i];
        unequal = unequal || a[i] != b[i];
    }
    printf("%d %d %d\n", same, differ, unequal);
}

static int are_valid(const int *index, int n)
{
    int all = 1;
#pragma acc kernels copyin(index[0:n], v)
    for (int indirect = 0; indirect < n; indirect++)
        all = all && index[indirect] < N && v[index[indirect]] >= 0;
    return all;
}

#pragma acc routine seq
static int mark(int *visited)
{
    *visited = 1;
    return 1;
}

static int visits_until_failure(void)
{
    int visited[N] = {0}, counted = 1, total = 0;
#pragma acc parallel loop reduction(&&:counted)
    for (int i = 0; i < N; i++)
        counted = counted && mark(&visited[i]) && i != 100;
    for (int i = 0; i < N; i++)
        total += visited[i];
    return total + counted;
}

static int is_prime(int n)
{
    int prime = 1;
#pragma acc parallel loop reduction(&&:prime)
    for (int trusted = 2; trusted < n; trusted++)
        prime = prime && n % trusted != 0;
    return prime;
}

/* The result reaches the host, though the loop cannot be shared out. */
static int divides_until_failure(void)
{
    int fits = 1;
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        fits = fits && 100 / (i < 50 ? 1 : i == 50 ? 1000 : v[0]) > 0;
    return fits;
}

int main(void)
{
    int index[N];
    for (int i = 0; i < N; i++) {
        v[i] = i % 11;
        index[i] = i < 10 ? i : i == 10 ? N : -100000000;
    }
    for (int start = 0; start < 3; start++)
        for (int limit = 0; limit < 9; limit += 4) {
            scalars(start * start, N, limit);
            arrays_and_rows(start * start, limit);
        }
    scalars(9, 0, 8);
    static int zeros[N], more_zeros[N];
    compare(zeros, N, more_zeros, N);
    compare(zeros, N, more_zeros, 4);
    printf("%d %d\n", has_no_terminator("short", 6, 5), has_no_terminator("short", 6, 100000));
    printf("%d %d\n", are_valid(index, N), visits_until_failure());
    printf("%d %d %d\n", is_prime(1009), is_prime(1007), divides_until_failure());
}
