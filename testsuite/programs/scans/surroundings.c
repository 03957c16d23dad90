/* Scans and counters among other things that a region may hold. */
/* test: also --check
 * test: report 'start_running' is a running sum
 * test: report 'smallest' from the first minimum */
#include "parts/data.h"

enum { N = 6200 };
static int a[N], b[N];

static void own_storage(int n)
{
    int s = 0;
#pragma acc kernels
    {
        int work[N];
        struct {
            int count;
        } state = {3};
        for (int i = 0; i < n; i++)
            work[i] = s += a[i];
        for (int i = 0; i < n; i++)
            if (work[i] % 2)
                b[state.count++] = i;
        b[0] = state.count;
    }
#pragma acc parallel
    {
        int work[N], t = 0;
        for (int i = 0; i < n; i++)
            work[i] = t += a[i];
        b[1] = work[n / 2];
    }
    SHOW(b, N);
}

static void jumps(int n)
{
    int s = 0, k = 0, rounds = 0;
#pragma acc kernels
    {
    again:
        for (int i = 0; i < n; i++)
            b[i] = s += a[i];
        if (++rounds < 3)
            goto again;
    }
#pragma acc kernels
    for (int i = 0; i < n; i++) {
        if (a[i] % 2)
            goto skip;
        b[k++] = i;
    skip:;
    }
#pragma acc kernels
    switch (n % 2) {
    case 1:
        for (int i = 0; i < n; i++)
            b[i] += s += a[i];
        break;
    default:
        s = 0;
    }
    printf("%d %d\n", s, k);
    SHOW(b, N);
}

static void unrolled(int n)
{
    int k = 0, j, i;
#pragma acc kernels
    {
#pragma GCC unroll 2
        for (i = 0, j = 5; i < n / 2; i++, j++)
            b[k++] += j;
        if (n > 3)
#pragma GCC unroll 2
            for (int m = 0; m < 100; m++)
                b[k++] += m;
    }
    printf("%d %d\n", k, j);
    SHOW(b, N);
}

static void second_names(int n)
{
    int k = 0, s = 0, *same = &s;
#pragma acc kernels
    {
        int *counter = &k;
        for (int i = 0; i < n / 2; i++) {
            b[k++] = i;
            *counter += a[i] % 2;
        }
    }
#pragma acc kernels copy(s)
    for (int i = 0; i < n; i++) {
        s += a[i];
        b[i] += *same;
    }
    printf("%d %d\n", k, s);
    SHOW(b, N);
}

static void members(int n)
{
    static struct {
        char tag;
        int size;
        long start;
    } cells[N];
    for (int i = 0; i < n; i++)
        cells[i].size = a[i];
#pragma acc kernels
    for (int i = 1; i < n; i++)
        cells[i].start = cells[i - 1].start + cells[i - 1].size;
    printf("%ld %ld\n", cells[n / 2].start, cells[n - 1].start);
}

static void selection_sort(int n)
{
#pragma acc kernels
    for (int i = 0; i < 20; i++) {
        int smallest = i;
        for (int j = i + 1; j < n; j++)
            if (b[j] < b[smallest])
                smallest = j;
        int own = b[i];
        b[i] = b[smallest];
        b[smallest] = own;
    }
    SHOW(b, N);
}

static void aliased_inside(int n)
{
#pragma acc kernels
    {
        int s = 0, *same = &s;
        for (int i = 0; i < n; i++) {
            s += a[i];
            b[i] = *same;
        }
    }
    SHOW(b, N);
}

int main(int argc, char **argv)
{
    (void)argv;
    int n = N - 100 - argc;
    for (int i = 0; i < N; i++)
        a[i] = scattered(i, 9);
    own_storage(n);
    jumps(n);
    unrolled(n);
    second_names(n);
    members(n);
    selection_sort(n);
    aliased_inside(n);
}
