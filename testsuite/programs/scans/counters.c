/* Counters and pointers with regular steps. */
/* test: also --disable=counters
 * test: no-report one thread
 * test: no-report scan:
 * test: report loop y computes 'next' from its index
 * test: report loop i computes 'to' from its index
 * test: report loop i computes 'from' from its index
 * test: report loop i computes 'back' from its index
 * test: report loop y computes 'cell' from its index
 * test: report loop i computes 'state' from its index
 * test: report loop i computes 'small' from its index
 * test: report loop z computes 'at' from its index
 * test: report loop i computes 'marked' from its index */
#include "parts/data.h"

static void nest(int rows, int columns)
{
    int n = rows > 0 && columns > 0 ? rows * columns : 0, next = 1, x, y;
    ARRAY(int, a, n, 0, 9);
#pragma acc kernels copy(a[0:n + 2])
    for (y = 0; y < rows; y++)
        for (x = 0; x < columns; x++)
            a[next++] = 100 * y + x;
    printf("%d\n", next);
    FINISH(a, n);
}

static void pointers(int n)
{
    ARRAY(float, a, 2 * n, 0, 9);
    ARRAY(float, b, n, 0, 9);
    const float *from = a;
    float *to = b;
#pragma acc kernels copyin(a[0:2 * n + 2]) copy(b[0:n + 2])
    for (int i = n; i > 0; i--) {
        *to++ = from[0] - from[1];
        from += 2;
    }
    printf("%ld %ld\n", (long)(to - b), (long)(from - a));
    free(a);
    FINISH(b, n);
}

static void in_the_header(int n)
{
    ARRAY(int, a, n, 0, 9);
    ARRAY(int, b, n, 0, 9);
#pragma acc kernels copyin(a[0:n]) copy(b[0:n])
    for (int i = 0, back = n - 1; i < n; i++, back--)
        b[back] = a[i];
    free(a);
    FINISH(b, n);
}

static void padded_rows(int rows, int columns)
{
    int n = rows * (columns + 2), cell = 0;
    ARRAY(int, a, n, 0, 9);
#pragma acc kernels copy(a[0:n])
    for (int y = 0; y < rows; y++) {
        a[cell++] = -1;
        for (int x = 0; x < columns; x++)
            a[cell++] = x + y;
        a[cell++] = -2;
    }
    printf("%d\n", cell);
    FINISH(a, n);
}

static void wrapping(int n)
{
    ARRAY(unsigned, a, n, 0, 9);
    unsigned state = 5;
    signed char small = 100;
#pragma acc kernels copy(a[0:n])
    for (int i = 2; i < n; i += 3) {
        state += 0x9e3779b9U;
        if (i % 2)
            small -= 7;
        else
            small = small - 7;
        a[i] = state + (unsigned)small;
    }
    printf("%u %d\n", state, small);
    FINISH(a, n);
}

static void three_deep(size_t side)
{
    long n = (long)(2 * side * side * side);
    ARRAY(double, a, n, 0, 9);
    size_t at = 0;
#pragma acc kernels copy(a[0:n])
    for (size_t z = 0; z < side; z++)
        for (size_t y = 0; y < side; y++)
            for (size_t x = 0; x < side; x++) {
                a[at++] = (double)(x + y);
                a[at++] = (double)z;
            }
    printf("%zu\n", at);
    FINISH(a, n);
}

static void marked_independent(int n)
{
    ARRAY(int, a, n, 0, 9);
    int marked = 0;
#pragma acc parallel loop copy(a[0:n]) firstprivate(marked)
    for (int i = 0; i < n; i++)
        a[marked++] += i;
    FINISH(a, n);
}

int main(void)
{
    FOR_EACH_SIZE(n)
    {
        nest(n / 50, 70);
        nest(3, 1 - n % 3);
        pointers(n);
        in_the_header(n);
        padded_rows(n / 100, n % 67);
        wrapping(n);
        three_deep((size_t)n % 19);
        marked_independent(n);
    }
}
