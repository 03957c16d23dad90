/* A pointer that goes back from the end of its data belongs to that, and not to what follows. */
/* test: no-report runs on one thread;
 * test: no-stderr warning
 * test: report 'to_offset' is a running sum
 * test: report 'middle_offset' is a running sum
 * test: report 'from_offset' is a running sum */
#include "parts/data.h"

static void appends_downwards(int n)
{
    ARRAY(int, a, n, 0, 9);
    ARRAY(int, b, n, 0, 9);
    int *to = b + n + 2;
#pragma acc kernels copyin(a[0:n]) copy(b[0:n + 2])
    for (int i = 0; i < n; i++)
        if (a[i] > 3)
            *--to = i;
    printf("%ld\n", (long)(to - b));
    free(a);
    FINISH(b, n);
}

static void beside_other_data(int n)
{
    ARRAY(int, a, n, 0, 9);
    ARRAY(int, b, n + 9, 0, 9);
    int *upper = b + n + 1, *middle = upper;
#pragma acc enter data copyin(upper[0:9])
#pragma acc kernels copyin(a[0:n]) copy(b[0:n + 1])
    for (int i = 0; i < n; i++)
        if (a[i] > 3)
            *--middle = i;
#pragma acc exit data copyout(upper[0:9])
    free(a);
    FINISH(b, n + 9);
}

static void reads_downwards(int n)
{
    ARRAY(int, a, n, 0, 9);
    ARRAY(int, b, 2 * n, 0, 9);
    const int *from = b + 2 * n + 2;
#pragma acc kernels copy(a[0:n]) copyin(b[0:2 * n + 2])
    for (int i = 0; i < n; i++) {
        from -= 1 + (a[i] > 3);
        a[i] = *from;
    }
    free(b);
    FINISH(a, n);
}

int main(void)
{
    FOR_EACH_SIZE(n)
    {
        appends_downwards(n);
        beside_other_data(n);
        reads_downwards(n);
    }
}
